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

void graph_export_init(struct graph_export *export, const struct graph *graph)
{
	const struct uncounted *uncounted = &graph->profile->uncounted;

	*export = (struct graph_export){ graph, .was_patched = uncounted->was_patching };
	missing_counts_init(&export->missing, graph->costs);
	list_omissions(export, uncounted);
}

void graph_export_fini(struct graph_export *export)
{
	FOR_EACH (omission, export->omissions)
		free(omission->function);
	free(export->omissions.items);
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
