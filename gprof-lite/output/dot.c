/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=dot: the heaviest functions of the call graph, for Graphviz. */
#include <inttypes.h>

#include "output/escape.h"
#include "output/exports.h"

enum { USUAL_NODES = 80, MOST_ARCS_PER_NODE = 4, LONGEST_LABEL = 60, COLOURS = 5 };

/* From light to dark, so that they differ without any hue. */
static const char *const fills[COLOURS] = { "#fff7e6", "#fedea6", "#fdb165", "#e8702f", "#9c2e0b" };
static const char *const strokes[COLOURS] = { "#a9b8c9", "#7f9dc0", "#5280b5", "#2c5c9c",
					      "#0c2f66" };
static const double least_percents[COLOURS] = { 0, 1, 3, 10, 30 };
static const uint64_t least_calls[COLOURS] = { 0, 10, 1000, 100000, 10000000 };

static void write_label(struct printer *out, const char *name)
{
	size_t length = strnlen(name, LONGEST_LABEL);

	/* Not in the middle of a character. */
	while (length && (name[length] & 0xc0) == 0x80)
		length--;

	AUTO(pointer) char *start = text_copy_at_most(name, length);

	print_dot_text(out, start);
	print(out, name[length] ? "…" : "");
}

static void write_node(struct printer *out, const struct graph *graph, const struct node *node)
{
	double self = percent_of(node->times.self_ns, graph->total_ns);
	double total = percent_of(times_total_ns(node->times), graph->total_ns);
	int colour = COLOURS - 1;

	while (colour && self < least_percents[colour])
		colour--;
	print_format(out, "\tn%" PRIu32 " [label=\"", node->entry_number);
	write_label(out, node->name);
	print_format(out, "\\nself %.1f%%, total %.1f%%\", tooltip=\"", self, total);
	print_dot_text(out, node->name);
	print_format(out, "\", height=%.2f, width=%.2f, fillcolor=\"%s\", fontcolor=\"%s\"];\n",
		     0.45 + self * 0.04, 1.2 + total * 0.035, fills[colour],
		     colour == COLOURS - 1 ? "white" : "black");
}

static void write_arc(struct printer *out, const struct graph *graph, const struct call *call)
{
	int colour = COLOURS - 1;

	while (call->count < least_calls[colour])
		colour--;
	print_format(out, "\tn%" PRIu32 " -> n%" PRIu32 " [color=\"%s\", penwidth=%.2f",
		     call->caller->entry_number, call->callee->entry_number, strokes[colour],
		     1 + percent_of(times_total_ns(call->times), graph->total_ns) * 0.04);
	if (call->count)
		print_format(out, ", label=\" %" PRIu64 "\"];\n", call->count);
	else
		print(out, ", style=dashed];\n");
}

static int by_weight(const void *left, const void *right)
{
	const struct call *const *a = left, *const *b = right;

	ORDER_BY(times_total_ns((*b)->times), times_total_ns((*a)->times));
	ORDER_BY((*b)->count, (*a)->count);
	ORDER_BY(*a, *b);
	return 0;
}

/* Returns how many are left out: the layout of a dense graph would take minutes. */
static size_t write_arcs(struct printer *out, const struct graph *graph, const bool *is_shown,
			 size_t most)
{
	AUTO(pointer)
	const struct call **arcs = XNEWVEC(const struct call *, graph->calls.length + 1);
	size_t count = 0;

	FOR_EACH (call, graph->calls)
		if (is_shown[call->caller - graph->functions.items] &&
		    is_shown[call->callee - graph->functions.items])
			arcs[count++] = call;
	qsort(arcs, count, sizeof(*arcs), by_weight);
	for (size_t i = 0; i < count && i < most; i++)
		write_arc(out, graph, arcs[i]);
	return count > most ? count - most : 0;
}

static bool is_profiler(const struct graph *graph, const struct node *node)
{
	return node->symbol == &graph->tally->locator->symtab->symbols.items[SYMBOL_ID_PROFILER];
}

struct error *dot_write(struct printer *out, const struct graph *graph)
{
	AUTO(pointer) bool *is_shown = XCNEWVEC(bool, graph->functions.length + 1);
	double profiler_ns = 0;
	size_t most = graph->settings.top ? graph->settings.top : USUAL_NODES, count = 0;

	print(out,
	      "digraph profile {\n"
	      "\tgraph [fontname=\"sans-serif\", fontsize=11, labeljust=l, nodesep=0.25, ranksep=0.4];\n"
	      "\tnode [shape=box, style=\"filled,rounded\", color=\"#8a8a8a\", fontname=\"sans-serif\", fontsize=11];\n"
	      "\tedge [fontname=\"sans-serif\", fontsize=9];\n");
	FOR_EACH (entry, graph->entries)
		if (is_profiler(graph, *entry)) {
			profiler_ns = (*entry)->times.self_ns;
		} else if ((*entry)->symbol && count < most) {
			write_node(out, graph, *entry);
			is_shown[*entry - graph->functions.items] = true;
			count++;
		}

	size_t left_out = write_arcs(out, graph, is_shown, MOST_ARCS_PER_NODE * most);

	print(out, "\tlabel=\"\\l");
	print_dot_text(out, graph->tally->sum->symtab->object->path);
	print_format(out,
		     ": %.2f s of CPU time, %.0f%% of it in the profiler; %zu of %zu functions",
		     graph->total_ns / NS_PER_UNIT, percent_of(profiler_ns, graph->total_ns), count,
		     graph->functions.length);
	if (left_out)
		print_format(out, ", without the %zu lightest arcs", left_out);
	print(out, graph->stackless_ns > 0 ? "; totals are estimated from calls.\\l" : ".\\l");
	print(out,
	      "A function is taller and darker with its self time, and wider with its total.\\l"
	      "An arc is darker with its calls, thicker with its time, and dashed if it was not counted.\\l\";\n}\n");
	return NULL;
}
