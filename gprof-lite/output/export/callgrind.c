/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=callgrind.  The graph is by line. */
#include <inttypes.h>

#include "output/escape.h"
#include "output/export/exports.h"

/* With a number before it, a name that itself starts with a parenthesis stays a name. */
static void write_position(struct printer *out, struct counter *numbers, const char *key,
			   const char *text)
{
	static const char unknown[] = "???";
	/* The keys for one kind of name share their numbers, and end alike. */
	char last = key[strlen(key) - 1];
	size_t known = numbers->length;
	size_t number = counter_position(
		numbers, (struct counter_key){ (uintptr_t)(text ? text : unknown),
					       last == 'i' ? 'l' : (uint64_t)last, 0 });

	print_format(out, "%s=(%zu)", key, number + 1);
	if (number == known) {
		print(out, " ");
		print_plain_text(out, text ? text : unknown, 0);
	}
	print(out, "\n");
}

static const char *module_path(const struct graph *graph, const struct node *node)
{
	const struct module *module = node_module(graph, node);

	return module ? module->path : NULL;
}

static void write_function(struct printer *out, struct counter *numbers, const struct graph *graph,
			   const struct node *node, const struct location *location)
{
	print(out, "\n");
	write_position(out, numbers, "ob", module_path(graph, node));
	write_position(out, numbers, "fl", node->location.path);
	write_position(out, numbers, "fn", node->name);
	if (location->path && location->path != node->location.path)
		write_position(out, numbers, "fi", location->path);
}

/* A count of 0 would make its time the caller's own, so a call that was only sampled has 1. */
static void write_arc(struct printer *out, struct counter *numbers, const struct graph *graph,
		      const struct call *call)
{
	const struct location *site = call->site ? call->site : &call->caller->location;

	write_function(out, numbers, graph, call->caller, site);
	write_position(out, numbers, "cob", module_path(graph, call->callee));
	write_position(out, numbers, "cfi", call->callee->location.path);
	write_position(out, numbers, "cfn", call->callee->name);
	print_format(out, "calls=%" PRIu64 " %" PRIu32 "\n%" PRIu32 " %" PRIu64 "\n",
		     call->count ? call->count : 1, call->callee->location.line, site->line,
		     whole_value(cost_total(call->cost)));
}

static void write_missing_counts(struct printer *out, const struct missing_counts *missing)
{
	FOR_EACH (sentence, missing->sentences) {
		print(out, "\ndesc: Note: ");
		print_plain_text(out, *sentence, 0);
	}
}

struct error *callgrind_write(struct output *output, const void *result)
{
	const struct graph_export *export = result;
	const struct graph *graph = export->graph;
	const struct measure *measure = &graph->sampling->measure;
	struct printer *out = output->out;
	AUTO(counter) struct counter numbers = { 0 };
	uint64_t total = 0;

	FOR_EACH (row, graph->rows)
		total += whole_value(row->part->self);
	print(out,
	      "# callgrind format\nversion: 1\ncreator: gprof-lite " PACKAGE_VERSION "\ncmd: ");
	print_plain_text(out, graph->program, 0);
	write_missing_counts(out, &export->missing);
	print_format(out,
		     "\npositions: line\nevent: %s : %s in %s\nevents: %s\nsummary: %" PRIu64 "\n",
		     measure->value_symbol, measure->title, measure->value_unit,
		     measure->value_symbol, total);
	FOR_EACH (row, graph->rows) {
		write_function(out, &numbers, graph, row->node,

			       &row->part->location);
		print_format(out, "%" PRIu32 " %" PRIu64 "\n", row->part->location.line,
			     whole_value(row->part->self));
	}

	bool has_uncounted = false;

	FOR_EACH (node, graph->functions)
		FOR_EACH (call, node->callers)
			if (!node->is_hidden && !(*call)->caller->is_hidden) {
				write_arc(out, &numbers, graph, *call);
				has_uncounted |= !(*call)->count;
			}
	if (has_uncounted)
		note(output->notes,
		     "the callgrind format has no unknown count, so each call that was not counted has a count of 1");
	return NULL;
}
