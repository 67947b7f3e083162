/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <inttypes.h>

#include "output/text.h"

static const char explanation[] =
	"\n"
	"One entry for each function, the one with the most time in and below it\n"
	"first.  The line with a number on the left is the function itself.  Its\n"
	"callers are above that line and its callees below.\n"
	"\n"
	"The function's own line:\n"
	"  % time    Its share of all the time, with its descendants.\n"
	"  self      The time spent in its own code.\n"
	"  children  The time that its callees pass up to it.\n"
	"  called    Calls from elsewhere, then + and calls from itself.\n"
	"\n"
	"A caller's or a callee's line is about the calls between the two:\n"
	"  self, children  The part of the callee's times that the caller gets.\n"
	"  called          These calls / all calls of the callee.\n"
	"\n"
	"That part is an estimate: it takes all calls of a function to cost the same.\n"
	"\n"
	"<spontaneous> stands for callers that are not known, such as the C library\n"
	"when it starts main or a thread, or runs a callback or a signal handler.\n"
	"\n"
	"Functions that call each other form a cycle, which passes time up as one\n"
	"function.  Its entry has calls from outside + calls between members, and\n"
	"lists the members.  A call inside a cycle has a count and no time.\n";

static void write_name(FILE *out, const struct node *node)
{
	if (!node->symbol)
		fprintf(out, "<cycle %" PRIu32 " as a whole>",
			node->cycle_number);
	else
		fputs(node->name, out);
	if (node->cycle)
		fprintf(out, " <cycle %" PRIu32 ">", node->cycle->cycle_number);
	fprintf(out, " [%" PRIu32 "]\n", node->entry_number);
}

static void write_times(FILE *out, double self_ns, double children_ns)
{
	fprintf(out, " %7.2f %7.2f", self_ns / NS_PER_UNIT,
		children_ns / NS_PER_UNIT);
}

static void write_figures(FILE *out, const struct node *node)
{
	write_times(out, node->self_ns, node->children_ns);
	if (node->inner_calls)
		fprintf(out, " %7" PRIu64 "+%-7" PRIu64, node->calls,
			node->inner_calls);
	else if (node->calls)
		fprintf(out, " %7" PRIu64 "%8s", node->calls, "");
	else
		fprintf(out, "%16s", "");
}

static void write_call(FILE *out, const struct call *call,
		       const struct node *other_end)
{
	if (call_is_inner(call)) {
		fprintf(out, "%29s%7" PRIu64 "%13s", "", call->count, "");
	} else {
		fprintf(out, "%12s", "");
		write_times(out, call->self_ns, call->children_ns);
		fprintf(out, " %7" PRIu64 "/%-7" PRIu64 "     ", call->count,
			node_or_its_cycle(call->callee)->calls);
	}
	write_name(out, other_end);
}

static void write_entry(FILE *out, const struct graph *graph,
			const struct node *node)
{
	char number[sizeof("[4294967295]")];

	if (node->symbol && (node->outside_calls || !node->callers.length))
		fprintf(out, "%49s<spontaneous>\n", "");
	FOR_EACH (call, node->callers)
		write_call(out, *call, (*call)->caller);

	snprintf(number, sizeof(number), "[%" PRIu32 "]", node->entry_number);
	fprintf(out, "%-6s %5.1f", number,
		percent_of(node_total_ns(node), graph->total_ns));
	write_figures(out, node);
	fputc(' ', out);
	write_name(out, node);

	FOR_EACH (member, node->members) {
		fprintf(out, "%12s", "");
		write_figures(out, *member);
		fputs("     ", out);
		write_name(out, *member);
	}
	FOR_EACH (call, node->callees)
		write_call(out, *call, (*call)->callee);
	fputs("-----------------------------------------------\n", out);
}

void call_graph_write(FILE *out, const struct graph *graph,
		      const struct text_style *style)
{
	fputs(style->brief ? "\t\t\tCall graph\n\n\n" :
			     "\t\t     Call graph (explanation follows)\n\n\n",
	      out);
	fprintf(out, "granularity: each sample hit covers %" PRIu64 " byte(s) ",
		graph->bin_width);
	if (graph->total_ns > 0)
		fprintf(out, "for %.2f%% of %.2f %s\n\n",
			percent_of(NS_PER_UNIT / graph->rate, graph->total_ns),
			graph->total_ns / NS_PER_UNIT, graph->unit.name);
	else
		fputs("no time propagated\n\n", out);
	fputs("index % time    self  children    called     name\n", out);
	FOR_EACH (entry, graph->entries)
		write_entry(out, graph, *entry);
	if (!style->brief)
		fputs(explanation, out);
}
