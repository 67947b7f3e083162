/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/text/fields.h"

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
	"\n";

static const char on_measures[] =
	"Times are measured from sampled stacks.  A call that was not counted, as\n"
	"that of a function built without the flag, has a blank count.  A member of a\n"
	"cycle has the time for which it was on the stack.\n";

static const char on_estimates[] =
	"That part is an estimate: it takes all calls of a function to cost the same.\n";

static const char explanation_end[] =
	"\n"
	"<spontaneous> stands for callers that are not known, such as the C library\n"
	"when it starts main or a thread, or runs a callback or a signal handler.\n"
	"\n"
	"A number in round brackets is that of an entry that an option leaves out.\n"
	"\n"
	"Functions that call each other form a cycle, which passes time up as one\n"
	"function.  Its entry has calls from outside + calls between members, and\n"
	"lists the members.  A call inside a cycle has a count and no time.\n";

static const char traditional_heading[] =
	"                                  called/total       parents \n"
	"index  %time    self descendants  called+self    name    \tindex\n"
	"                                  called/total       children\n\n";

/* BSD's column for the children's time is this much wider. */
static int widening(const struct graph_text *text)
{
	return text->style->traditional ? 4 : 0;
}

static void write_node(const struct graph_text *text, const struct node *node,
		       const struct location *location)
{
	if (node->symbol) {
		write_name(text, node->name, location);
	} else {
		print(text->out, "<cycle ");
		print_count(text->out, 0, node->cycle_number);
		print(text->out, " as a whole>");
	}
	write_references(text->out, node);
	print(text->out, "\n");
}

static void write_times(const struct graph_text *text, struct cost times)
{
	print_column(text->out, 7, 2, in_units(text, times.self));
	print_column(text->out, 7 + widening(text), 2, in_units(text, times.children));
	print(text->out, " ");
}

static void write_figures(const struct graph_text *text, const struct node *node)
{
	struct printer *out = text->out;

	write_times(text, node->weighted);
	/* What calls itself was called from elsewhere too, but GNU gprof has a 0 for that. */
	if (node->calls || (node->inner_calls && text->graph->has_foreign))
		print_count(out, 7, node->calls);
	else
		print_spaces(out, 7);
	if (node->inner_calls) {
		print(out, "+");
		print_count(out, -7, node->inner_calls);
	} else {
		print_spaces(out, 8);
	}
}

static void write_call(const struct graph_text *text, const struct call *call,
		       const struct node *other_end)
{
	struct printer *out = text->out;

	if (call->is_uncounted && call->is_inner) {
		print_spaces(out, 49 + widening(text));
	} else if (call->is_uncounted) {
		print_spaces(out, 12);
		write_times(text, call->cost);
		print_spaces(out, 20);
	} else if (call->is_inner) {
		print_spaces(out, 29 + widening(text));
		print_count(out, 7, call->count);
		print_spaces(out, 13);
	} else {
		print_spaces(out, 12);
		write_times(text, call->cost);
		print_count(out, 7, call->count);
		print(out, "/");
		print_count(out, -7, node_or_its_cycle(call->callee)->calls);
		print(out, "     ");
	}
	write_node(text, other_end, call->site ? call->site : &other_end->location);
}

/* GNU gprof cuts this field to 6 columns; we do so too while no digit is lost. */
static void write_own_number(struct printer *out, const struct node *node)
{
	enum { WIDTH = 6 };
	int width = entry_number_width(node);

	print(out, "[");
	print_count(out, 0, node->entry_number);
	if (width != WIDTH + 1)
		print(out, "]");
	print_spaces(out, WIDTH - width);
}

static void write_entry(const struct graph_text *text, const struct node *node)
{
	struct printer *out = text->out;

	if (node->symbol && (node->outside_calls || !node->callers.length)) {
		print_spaces(out, 49 + widening(text));
		print(out, "<spontaneous>\n");
	}
	FOR_EACH (call, node->callers)
		write_call(text, *call, (*call)->caller);

	write_own_number(out, node);
	print_column(out, 5, 1,
		     percent_of(cost_total(node->weighted), text->graph->weighted_total));
	write_figures(text, node);
	print(out, " ");
	write_node(text, node, &node->location);

	FOR_EACH (member, node->members) {
		print_spaces(out, 12);
		write_figures(text, *member);
		print(out, "     ");
		write_node(text, *member, &(*member)->location);
	}
	FOR_EACH (call, node->callees)
		write_call(text, *call, (*call)->callee);
}

/*
 * Entries are in order of time, so what they refer to lies all over memory.
 * Each step of the way to it is asked for one entry before it is taken.
 */
static void prefetch(struct node *const *entry, size_t later_entries)
{
	if (later_entries < 5)
		return;
	__builtin_prefetch(&entry[5]->callers);
	__builtin_prefetch(entry[5]);
	__builtin_prefetch(entry[4]->callers.items);
	__builtin_prefetch(entry[4]->callees.items);
	FOR_EACH (call, entry[3]->callers)
		__builtin_prefetch(*call);
	FOR_EACH (call, entry[3]->callees)
		__builtin_prefetch(*call);
	FOR_EACH (call, entry[2]->callers) {
		__builtin_prefetch((*call)->caller);
		__builtin_prefetch((*call)->site);
	}
	FOR_EACH (call, entry[2]->callees) {
		__builtin_prefetch((*call)->callee);
		__builtin_prefetch(&(*call)->callee->location.path);
	}
	FOR_EACH (call, entry[1]->callers)
		__builtin_prefetch((*call)->caller->name);
	FOR_EACH (call, entry[1]->callees)
		__builtin_prefetch((*call)->callee->name);
}

struct error *call_graph_write(struct output *output, const void *result)
{
	const struct graph *graph = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);
	struct graph_text text = { out, graph, style };
	const char *space = style->traditional ? "\n" : "";

	if (!style->traditional)
		print(out, style->brief ? "\t\t\tCall graph\n\n" :
					  "\t\t     Call graph (explanation follows)\n\n");
	write_granularity(&text, graph->weighted_total, "no time propagated\n\n");
	if (style->traditional)
		print(out, traditional_heading);
	else
		print_format(out, "index %% %-7s self  children    called     name\n",
			     graph->sampling->measure.quantity);
	FOR_EACH (entry, graph->entries) {
		prefetch(entry, (size_t)(&ARRAY_LAST(graph->entries) - entry));
		write_entry(&text, *entry);
		print(out, space);
		print(out, "-----------------------------------------------\n");
		print(out, space);
	}
	if (style->brief)
		return NULL;
	print(out, explanation);
	print(out, graph->has_stacks && graph->from_bins <= 0 ? on_measures : on_estimates);
	print(out, explanation_end);
	return NULL;
}
