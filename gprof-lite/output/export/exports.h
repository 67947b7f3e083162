/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The formats of other tools; see gmon-export(5). */
#ifndef OUTPUT_EXPORT_EXPORTS_H
#define OUTPUT_EXPORT_EXPORTS_H

#include "analysis/export/export.h"
#include "output/output.h"

/* Each writer takes the struct that is named beside it. */
report_writer json_write, csv_write, callgrind_write, dot_write, svg_write; /* graph_export */
report_writer comparison_json_write, comparison_csv_write; /* comparison */
report_writer folded_write; /* context_tree */
report_writer pprof_write; /* stack_export */
report_writer chrome_write; /* timeline_budget */

static inline const struct module *node_module(const struct graph *graph, const struct node *node)
{
	return node->symbol->kind == SYMBOL_PLACEHOLDER ?
		       NULL :
		       symbol_module(graph->symtab, node->symbol);
}

#endif
