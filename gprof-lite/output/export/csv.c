/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=csv: the rows of the flat profile, as RFC 4180 has them. */
#include "output/escape.h"
#include "output/export/exports.h"

static void write_count(struct printer *out, uint64_t count)
{
	print(out, ",");
	if (count)
		print_count(out, 0, count);
}

static void write_row(struct printer *out, const struct graph_export *export, const struct row *row)
{
	const struct graph *graph = export->graph;
	const struct measure *measure = &graph->sampling->measure;
	const struct module *module = node_module(graph, row->node);
	bool is_divided = graph->by_line || graph->by_inlining;
	const struct location *location = is_divided ? &row->part->location : &row->node->location;

	print_csv_cell(out, row->inlined_name ? row->inlined_name : row->node->name);
	print(out, ",");
	print_csv_cell(out, module ? module->name : NULL);
	print(out, ",");
	print_csv_cell(out, location->path);
	write_count(out, location->line);
	write_count(out, row->calls);
	print_format(out, ",%.2f,%.6f,", percent_of(row->part->self, graph->total),
		     measure_in_units(measure, row->part->self));
	if (!is_divided)
		print_format(out, "%.6f", measure_in_units(measure, cost_total(row->node->cost)));
	if (export->was_patched) {
		print(out, ",");
		print_csv_cell(out,
			       missing_counts_reason(&export->missing, row->node->location.symbol));
	}
	print(out, "\r\n");
}

struct error *csv_write(struct output *output, const void *result)
{
	const struct graph_export *export = result;
	const struct graph *graph = export->graph;
	const struct measure *measure = &graph->sampling->measure;
	struct printer *out = output->out;

	print_format(out, "name,module,file,line,calls,percent,self_%s,total_%s",
		     measure->unit.name, measure->unit.name);
	print(out, export->was_patched ? ",uncounted\r\n" : "\r\n");
	FOR_EACH (row, graph->rows)
		write_row(out, export, row);
	return NULL;
}
