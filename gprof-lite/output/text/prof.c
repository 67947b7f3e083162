/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one table of System V's prof(1). */
#include "output/text/fields.h"

static void write_column(struct printer *out, int width, int decimals, double value)
{
	print(out, " ");
	print_decimal(out, width - 1, decimals, value);
}

void prof_write(struct printer *out, const struct graph *graph, const struct text_style *style)
{
	const struct unit *unit = &graph->tally->sum->unit;
	struct page page = { out, graph, style };
	double cumulative_ns = 0;

	if (unit_equals(unit, &unit_seconds))
		print(out, " %Time Seconds Cumsecs  #Calls   msec/call  Name\n");
	else
		print_format(out, " %%Time %7.7s   Cumul  #Calls     m%c/call  Name\n", unit->name,
			     unit->letter);
	FOR_EACH (row, graph->rows) {
		double self_ns = row->part->self_ns;

		cumulative_ns += self_ns;
		write_column(out, 6, 1, percent_of(self_ns, graph->total_ns));
		write_column(out, 8, 2, self_ns / NS_PER_UNIT);
		write_column(out, 8, 2, cumulative_ns / NS_PER_UNIT);
		if (row->calls) {
			print(out, " ");
			print_count(out, 7, row->calls);
			write_column(out, 12, 4, 1000 * self_ns / NS_PER_UNIT / (double)row->calls);
		} else {
			print_spaces(out, 20);
		}
		print(out, "  ");
		write_row_name(&page, row);
		print(out, "\n");
	}
}
