/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=tree. */
#include "analysis/tree/context_tree.h"
#include "output/text/trace_fields.h"

static const char explanation_of_trace[] =
	"  waiting  Further time without a CPU, in it and its callees.\n"
	"  calls    Those that begin in the trace.\n";

static void write_cost(struct printer *out, const struct measure *measure, double value)
{
	if (unit_is_seconds(&measure->unit))
		write_duration(out, value * (NS_PER_SECOND / measure->values_per_unit));
	else
		print_format(out, " %*.0f %c", DURATION_WIDTH - 3, measure_in_units(measure, value),
			     measure->unit.letter);
}

static void write_context(struct printer *out, const struct context_tree *tree, uint32_t number,
			  uint64_t depth)
{
	const struct context *context = &tree->contexts.items[number];

	if (tree->has_times) {
		write_cost(out, tree->measure, context->total);
		print_column(out, 5, 1, percent_of(context->total, tree->contexts.items->total));
		write_cost(out, tree->measure, context->self);
	}
	if (tree->has_times && !tree->is_sampled)
		write_waiting(out, context->wait_ns);
	if (!tree->is_sampled)
		print_count(out, 13, context->calls);
	write_indent(out, depth);
	write_call(out, &tree->functions->items[tree->stacks.items[number].function], NULL);
	print(out, "\n");
}

static void write_contexts(struct printer *out, const struct context_tree *tree,
			   uint64_t most_callees)
{
	const struct context *contexts = tree->contexts.items;
	/* By depth: how many siblings have been written. */
	AUTO(pointer) uint32_t *ranks = XCNEWVEC(uint32_t, tree->contexts.length);
	uint64_t depth = 0;

	for (uint32_t number = contexts->first_child; number;) {
		write_context(out, tree, number, depth);
		ranks[depth]++;
		if (contexts[number].first_child) {
			number = contexts[number].first_child;
			ranks[++depth] = 0;
			continue;
		}
		for (; number && (!contexts[number].next_sibling || ranks[depth] == most_callees);
		     depth -= depth > 0)
			number = tree->stacks.items[number].parent;
		number = contexts[number].next_sibling;
	}
}

struct error *context_tree_write(struct output *output, const void *result)
{
	const struct context_tree *tree = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);

	print(out,
	      tree->is_sampled ?
		      "Calling contexts, from samples:\n\n     total     %      self  function\n" :
	      tree->has_times ? "Calling contexts, from the trace:\n\n"
				"     total     %      self   waiting        calls  function\n" :
				"Calling contexts, from the trace:\n\n        calls  function\n");
	write_contexts(out, tree, style->top);
	if (style->brief || !tree->has_times)
		return NULL;
	print_format(out,
		     "\n  total    The %s of the function and its callees, under these callers.\n"
		     "  %%        Its share of all the %s in this tree.\n"
		     "  self     The part of it that is in none of the lines below.\n",
		     tree->measure->title, tree->measure->quantity);
	print(out,
	      tree->is_sampled ?
		      "\ngmon-run --trace, or a build with gmon-cc --trace, gives calls and waiting too.\n" :
		      explanation_of_trace);
	return NULL;
}
