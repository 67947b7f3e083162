/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The places of the HTML report's call graph.  dot sees only numbers; the page draws. */
#include "output/graphviz.h"
#include "output/html/parts.h"

static void write_boxes(struct printer *out, const struct graph *graph,
			const struct pruned_graph *pruned)
{
	const struct node *first = graph->functions.items;

	print(out, "digraph {\ngraph [nodesep=0.2, ranksep=0.45];\n"
		   "node [shape=box, fixedsize=true, label=\"\"];\nedge [arrowsize=0.8];\n");
	FOR_EACH (node, pruned->nodes)
		print_format(out, "%td [height=%.2f, width=%.2f];\n", *node - first,
			     0.55 + 0.04 * percent_of((*node)->cost.self, graph->total),
			     2.3 + 0.025 * percent_of(cost_total((*node)->cost), graph->total));
	FOR_EACH (arc, pruned->arcs)
		print_format(out, "%td -> %td;\n", (*arc)->caller - first, (*arc)->callee - first);
	print(out, "}\n");
}

void html_write_layout(struct json_writer *json, const struct page *page, struct notes *notes)
{
	AUTO(graphviz) struct graphviz graphviz = { 0 };
	struct error *error = graphviz_open(&graphviz);

	if (!error) {
		write_boxes(graphviz.source, page->graph, &page->pruned);
		error = graphviz_run(&graphviz, "-Tplain");
	}
	if (error) {
		note_error(notes, error, "the call graph has only lists of callers and callees");
		error_free(error);
		return;
	}
	json_open(json, "layout", '{');
	json_put_number(json, "lighterArcs", (double)page->pruned.lighter_arcs);
	json_open(json, "lines", '[');
	for (char *rest = graphviz.result; rest;)
		json_put_text(json, NULL, text_take_field(&rest, '\n'));
	json_close(json, ']');
	json_close(json, '}');
}
