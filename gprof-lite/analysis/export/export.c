/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/export/export.h"

static void list_omissions(struct graph_export *export, const struct uncounted *uncounted)
{
	const struct symtab *symtab = uncounted->symtab;

	FOR_EACH (module, uncounted->modules)
		ARRAY_PUSH(export->omissions) = (struct omission){
			module->mapping->path, NULL, gmon_reason_text(module->reason)
		};
	for (size_t id = 0; uncounted->was_patching && id < symtab->symbols.length; id++) {
		const struct symbol *symbol = &symtab->symbols.items[id];
		enum gmon_reason reason = uncounted->symbol_reasons[id];

		if (reason && (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_UNNAMED))
			ARRAY_PUSH(export->omissions) = (struct omission){
				symbol_module(symtab, symbol)->path,
				symbol_display_name(symtab, symbol, NAME_DEMANGLED),
				gmon_reason_text(reason)
			};
	}
}

static int by_self(const void *left, const void *right)
{
	const struct exported_part *a = left, *b = right;

	ORDER_BY(b->self, a->self);
	ORDER_BY(a->node, b->node);
	return strcmp(a->name, b->name);
}

/* A line may have several stretches of code, which the list of functions gives one position. */
static void list_parts(struct graph_export *export, const struct graph *graph)
{
	static const struct string_list no_roots;
	AUTO(counter) struct counter index = { 0 };
	AUTO(function_list) struct function_list functions;

	function_list_init(&functions, graph, &no_roots);
	FOR_EACH (part, graph->costs->parts) {
		const struct location *location = &part->location;
		struct frame frame = { .function = location->symbol,
				       .inlined = graph->by_inlining ? location->inlined : NULL };
		uint32_t whole = function_list_add_symbol(&functions, frame.function);
		uint32_t own = function_list_add_frame(&functions, &frame, location->low);

		if (part->self <= 0 || functions.items[own].is_hidden)
			continue;

		size_t position = counter_position(&index, (struct counter_key){ .first = own });

		if (position == export->parts.length)
			ARRAY_PUSH(export->parts) = (struct exported_part){
				functions.items[whole].node, xstrdup(functions.items[own].name),
				graph->by_line ? location->path : NULL,
				graph->by_line ? location->line : 0, .is_rest = own == whole
			};
		export->parts.items[position].self += part->self;
	}
	ARRAY_SORT(export->parts, by_self);
}

void graph_export_init(struct graph_export *export, const struct graph *graph)
{
	const struct uncounted *uncounted = &graph->profile->uncounted;

	*export = (struct graph_export){ graph, .was_patched = uncounted->was_patching };
	missing_counts_init(&export->missing, graph->costs);
	list_omissions(export, uncounted);
	if (graph->by_line || graph->by_inlining)
		list_parts(export, graph);
}

void graph_export_fini(struct graph_export *export)
{
	FOR_EACH (omission, export->omissions)
		free(omission->function);
	free(export->omissions.items);
	FOR_EACH (part, export->parts)
		free(part->name);
	free(export->parts.items);
	missing_counts_fini(&export->missing);
	pruned_graph_fini(&export->pruned);
}

static void add_call(struct stack_export *export, struct function_list *functions,
		     const struct call_count *call)
{
	struct exported_call exported = { { function_list_add_symbol(functions, call->callee) },
					  1,
					  call->count };

	if (call->caller != CALLER_OUTSIDE) {
		exported.path[1] = function_list_add_symbol(functions, call->caller);
		exported.depth += !functions->items[exported.path[1]].is_hidden;
	}
	if (call->count && !functions->items[exported.path[0]].is_hidden)
		ARRAY_PUSH(export->calls) = exported;
}

void stack_export_init(struct stack_export *export, const struct context_tree *tree,
		       struct function_list *functions, bool with_calls)
{
	const struct costs *costs = functions->graph->costs;

	*export = (struct stack_export){ tree, costs->symtab->object->path,
					 .rate = costs->sampling->lowest_rate };
	missing_counts_init(&export->missing, costs);
	if (with_calls)
		FOR_EACH (call, costs->calls)
			add_call(export, functions, call);
}

void stack_export_fini(struct stack_export *export)
{
	missing_counts_fini(&export->missing);
	free(export->calls.items);
}
