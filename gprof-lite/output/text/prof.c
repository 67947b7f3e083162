/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one table of System V's prof(1). */
#include "output/text/fields.h"

struct error *prof_write(struct output *output, const void *result)
{
	const struct graph *graph = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);
	const struct unit *unit = &graph->sampling->measure.unit;
	struct graph_text text = { out, graph, style };
	double cumulative = 0;

	if (unit_is_seconds(unit))
		print(out, " %Time Seconds Cumsecs  #Calls   msec/call  Name\n");
	else
		print_format(out, " %%Time %7.7s   Cumul  #Calls     m%c/call  Name\n", unit->name,
			     unit->letter);
	FOR_EACH (row, graph->rows) {
		double self = row->part->self;

		cumulative += self;
		print_column(out, 5, 1, percent_of(self, graph->total));
		print_column(out, 7, 2, in_units(&text, self));
		print_column(out, 7, 2, in_units(&text, cumulative));
		if (row->calls) {
			print(out, " ");
			print_count(out, 7, row->calls);
			print_column(out, 11, 4, in_units(&text, 1000 * self) / (double)row->calls);
		} else {
			print_spaces(out, 20);
		}
		print(out, "  ");
		write_row_name(&text, row);
		print(out, "\n");
	}
	return NULL;
}
