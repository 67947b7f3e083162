/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=json. */
#include <inttypes.h>

#include "output/escape.h"
#include "output/export/exports.h"

enum { SCHEMA_VERSION = 1 };

static void write_text(struct printer *out, const char *key, const char *text)
{
	print_format(out, ", \"%s\": ", key);
	print_json_string(out, text);
}

static void write_number(struct printer *out, const char *key, uint64_t number, bool is_known)
{
	print_format(out, ", \"%s\": ", key);
	if (is_known)
		print_count(out, 0, number);
	else
		print(out, "null");
}

/* The key ends with the measure's unit, as in self_ns. */
static void write_value(struct printer *out, const struct graph *graph, const char *key,
			double value)
{
	print_format(out, ", \"%s_%s\": ", key, graph->sampling->measure.value_symbol);
	print_count(out, 0, whole_value(value));
}

static void write_cost(struct printer *out, const struct graph *graph, struct cost cost)
{
	write_value(out, graph, "self", cost.self);
	write_value(out, graph, "total", cost_total(cost));
}

static size_t id_of(const struct graph *graph, const struct node *node)
{
	return (size_t)(node - graph->functions.items);
}

static void write_function(struct printer *out, const struct graph *graph, const struct node *node,
			   const struct missing_counts *missing)
{
	const struct module *module = node_module(graph, node);
	bool is_counted = node->calls || node->inner_calls;

	print_format(out, "\n{\"id\": %zu", id_of(graph, node));
	write_text(out, "name", node->name);
	write_text(out, "symbol",
		   node->symbol->kind == SYMBOL_FUNCTION || node->symbol->kind == SYMBOL_INLINED ?
			   node->symbol->name :
			   NULL);
	write_text(out, "module", module ? module->path : NULL);
	write_text(out, "file", node->location.path);
	write_number(out, "line", node->location.line, node->location.line);
	write_number(out, "calls", node->calls, node->calls);
	write_number(out, "recursive_calls", node->inner_calls, is_counted);
	write_text(out, "uncounted", missing_counts_reason(missing, node->location.symbol));
	write_number(out, "cycle", node->cycle ? node->cycle->cycle_number : 0, node->cycle);
	write_cost(out, graph, node->cost);
	if (graph->has_inlined_functions)
		print_format(out, ", \"inlined\": %s",
			     node->symbol->kind == SYMBOL_INLINED ? "true" : "false");
	print(out, "}");
}

static void write_arc(struct printer *out, const struct graph *graph, const struct call *call)
{
	print_format(out, "\n{\"caller\": %zu", id_of(graph, call->caller));
	write_number(out, "callee", id_of(graph, call->callee), true);
	write_number(out, "calls", call->count, call->count);
	write_cost(out, graph, call->cost);
	print(out, "}");
}

static void write_lines(struct printer *out, const struct graph_export *export)
{
	const struct graph *graph = export->graph;

	print(out, "],\n\"lines\": [");
	FOR_EACH (line, export->lines) {
		print_format(out, "%s\n{\"function\": %zu", line == export->lines.items ? "" : ",",
			     id_of(graph, line->node));
		write_text(out, "file", line->figures->path);
		write_number(out, "line", line->figures->line, line->figures->line);
		write_value(out, graph, "self", line->figures->self);
		if (export->line_totals.has_totals)
			write_value(out, graph, "total", line->figures->total);
		print(out, "}");
	}
}

struct error *json_write(struct output *output, const void *result)
{
	const struct graph_export *export = result;
	const struct graph *graph = export->graph;
	struct printer *out = output->out;
	const char *separator = "";

	print_format(out, "{\"format\": \"gprof-lite\", \"version\": %d", SCHEMA_VERSION);
	write_text(out, "program", graph->program);
	write_value(out, graph, "total", graph->total);
	write_value(out, graph, "estimated", graph->from_bins);
	write_number(out, "sample_rate", graph->sampling->lowest_rate,
		     graph->sampling->lowest_rate);
	print(out, ",\n\"functions\": [");
	FOR_EACH (node, graph->functions)
		if (!node->is_hidden) {
			print(out, separator);
			write_function(out, graph, node, &export->missing);
			separator = ",";
		}
	print(out, "],\n\"calls\": [");
	separator = "";
	FOR_EACH (call, graph->calls)
		if (!call->caller->is_hidden && !call->callee->is_hidden) {
			print(out, separator);
			write_arc(out, graph, call);
			separator = ",";
		}
	if (graph->by_line)
		write_lines(out, export);
	print(out, "],\n\"uncounted\": [");
	FOR_EACH (omission, export->omissions) {
		print(out,
		      omission == export->omissions.items ? "\n{\"module\": " : ",\n{\"module\": ");
		print_json_string(out, omission->module);
		write_text(out, "name", omission->function);
		write_text(out, "reason", omission->reason);
		print(out, "}");
	}
	print(out, "],\n\"notes_on_counts\": [");
	FOR_EACH (sentence, export->missing.sentences) {
		print(out, sentence == export->missing.sentences.items ? "\n" : ",\n");
		print_json_string(out, *sentence);
	}
	print(out, "]}\n");
	return NULL;
}
