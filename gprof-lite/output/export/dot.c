/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=dot and svg: the heaviest functions of the call graph, for Graphviz. */
#include <inttypes.h>

#include "output/escape.h"
#include "output/export/exports.h"
#include "output/graphviz.h"
#include "symbols/spelling/short_names.h"

enum { LONGEST_LABEL = 60, COLOURS = 5, MOST_LINES = 40 };

/* From light to dark, so that they differ without any hue. */
static const char *const fills[COLOURS] = { "#fff7e6", "#fedea6", "#fdb165", "#e8702f", "#9c2e0b" };
static const char *const strokes[COLOURS] = { "#a9b8c9", "#7f9dc0", "#5280b5", "#2c5c9c",
					      "#0c2f66" };
static const double least_percents[COLOURS] = { 0, 1, 3, 10, 30 };
static const uint64_t least_calls[COLOURS] = { 0, 10, 1000, 100000, 10000000 };

static void write_label(struct printer *out, const char *name)
{
	AUTO(pointer) char *valid = text_as_utf8(name);
	AUTO(pointer) char *cut = name_cut(valid, LONGEST_LABEL);

	print_dot_text(out, cut);
}

/* dot refuses a string of 16 KB, and a character may take five bytes in one. */
static void write_tooltip(struct printer *out, const char *name)
{
	enum { LONGEST_STRING = 16000, LONGEST_CUT_TOOLTIP = 2000 };
	AUTO(pointer) struct printer *byte_counter = printer_new_byte_counter();
	AUTO(pointer) char *valid = text_as_utf8(name);
	AUTO(pointer) char *cut = name_cut(valid, LONGEST_CUT_TOOLTIP);

	print_dot_text(byte_counter, name);
	print_dot_text(out, printer_position(byte_counter) <= LONGEST_STRING ? name : cut);
}

static void write_node(struct printer *out, const struct graph *graph, const struct node *node,
		       const char *short_name)
{
	double self = percent_of(node->cost.self, graph->total);
	double total = percent_of(cost_total(node->cost), graph->total);
	int colour = COLOURS - 1;

	while (colour && self < least_percents[colour])
		colour--;
	print_format(out, "\tn%" PRIu32 " [label=\"", node->entry_number);
	write_label(out, strlen(node->name) > LONGEST_LABEL ? short_name : node->name);
	print_format(out, "\\nself %.1f%%, total %.1f%%\", tooltip=\"", self, total);
	write_tooltip(out, node->name);
	print_format(out, "\", height=%.2f, width=%.2f, fillcolor=\"%s\", fontcolor=\"%s\"];\n",
		     0.45 + self * 0.04, 1.2 + total * 0.035, fills[colour],
		     colour == COLOURS - 1 ? "white" : "black");
}

/* The end of a long C++ name is only its parameters, so the short name is cut instead. */
static void write_nodes(struct printer *out, const struct graph_export *export)
{
	size_t count = export->pruned.nodes.length;
	AUTO(pointer) char **names = XNEWVEC(char *, count);

	for (size_t i = 0; i < count; i++)
		names[i] = xstrdup(node_full_name(export->pruned.nodes.items[i]));
	names_shorten(names, count);
	for (size_t i = 0; i < count; i++) {
		write_node(out, export->graph, export->pruned.nodes.items[i], names[i]);
		free(names[i]);
	}
}

static void write_arc(struct printer *out, const struct graph *graph, const struct call *call)
{
	int colour = COLOURS - 1;

	while (call->count < least_calls[colour])
		colour--;
	print_format(out, "\tn%" PRIu32 " -> n%" PRIu32 " [color=\"%s\", penwidth=%.2f",
		     call->caller->entry_number, call->callee->entry_number, strokes[colour],
		     1 + percent_of(cost_total(call->cost), graph->total) * 0.04);
	if (call->count)
		print_format(out, ", label=\" %" PRIu64 "\"];\n", call->count);
	else
		print(out, ", style=dashed];\n");
}

/* The heaviest lines, each of which hangs from its function. */
static void write_lines(struct printer *out, const struct graph_export *export)
{
	const struct graph *graph = export->graph;
	AUTO(pointer) bool *is_shown = XCNEWVEC(bool, graph->functions.length + 1);
	size_t count = 0;

	FOR_EACH (node, export->pruned.nodes)
		is_shown[*node - graph->functions.items] = true;
	FOR_EACH (line, export->lines) {
		const struct code_total *figures = line->figures;

		if (!figures->path || !is_shown[line->node - graph->functions.items])
			continue;
		if (figures->self <= 0 || ++count > MOST_LINES)
			break;
		print_format(out, "\tp%zu [shape=note, style=solid, label=\"", count);
		write_label(out, lbasename(figures->path));
		print_format(out, ":%" PRIu32 "\\n%.1f%%\"];\n", figures->line,
			     percent_of(figures->self, graph->total));
		print_format(out, "\tn%" PRIu32 " -> p%zu [style=dotted, arrowhead=none];\n",
			     line->node->entry_number, count);
	}
}

static void write_missing_counts(struct printer *out, const struct missing_counts *missing)
{
	FOR_EACH (sentence, missing->sentences) {
		print(out, "Note: ");
		print_dot_text(out, *sentence);
		print(out, ".\\l");
	}
}

struct error *dot_write(struct output *output, const void *result)
{
	const struct graph_export *export = result;
	const struct graph *graph = export->graph;
	const struct measure *measure = &graph->sampling->measure;
	struct printer *out = output->out;
	const struct pruned_graph *pruned = &export->pruned;

	print(out,
	      "digraph profile {\n"
	      "\tgraph [fontname=\"sans-serif\", fontsize=11, labeljust=l, nodesep=0.25, ranksep=0.4];\n"
	      "\tnode [shape=box, style=\"filled,rounded\", color=\"#8a8a8a\", fontname=\"sans-serif\", fontsize=11];\n"
	      "\tedge [fontname=\"sans-serif\", fontsize=9];\n");
	write_nodes(out, export);
	FOR_EACH (arc, pruned->arcs)
		write_arc(out, graph, *arc);
	write_lines(out, export);
	print(out, "\tlabel=\"\\l");
	print_dot_text(out, graph->program);
	print_format(out, ": %.2f %c of %s, %.0f%% of it in the profiler; %zu of %zu functions",
		     measure_in_units(measure, graph->total), measure->unit.letter, measure->title,
		     percent_of(pruned->profiler, graph->total), pruned->nodes.length,
		     graph->functions.length);
	if (pruned->lighter_arcs)
		print_format(out, ", without the %zu lightest arcs", pruned->lighter_arcs);
	print(out, graph->from_bins > 0 ? "; totals are estimated from calls.\\l" : ".\\l");
	write_missing_counts(out, &export->missing);
	if (export->lines.length)
		print(out, "A sheet is one of the lines with the most self time.\\l");
	print(out,
	      "A function is taller and darker with its self time, and wider with its total.\\l"
	      "An arc is darker with its calls, thicker with its time, and dashed if it was not counted.\\l\";\n}\n");
	return NULL;
}

struct error *svg_write(struct output *output, const void *result)
{
	AUTO(graphviz) struct graphviz graphviz = { 0 };
	struct error *error = graphviz_open(&graphviz);

	if (!error)
		error = dot_write(&(struct output){ .out = graphviz.source }, result);
	if (!error)
		error = graphviz_run(&graphviz, "-Tsvg");
	if (!error)
		print(output->out, graphviz.result);
	return error;
}
