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

static int by_cost(const void *left, const void *right)
{
	const struct exported_line *a = left, *b = right;

	ORDER_BY(b->figures->self, a->figures->self);
	ORDER_BY(b->figures->total, a->figures->total);
	ORDER_BY(a->figures, b->figures);
	return 0;
}

static void list_lines(struct graph_export *export, const struct graph *graph)
{
	code_totals_init(&export->line_totals, graph->costs, true);
	FOR_EACH (line, export->line_totals.items) {
		const struct node *node = graph_find_node(graph, line->function);

		if (!node->is_hidden &&
		    (export->line_totals.has_totals ? line->total : line->self) > 0)
			ARRAY_PUSH(export->lines) = (struct exported_line){ node, line };
	}
	ARRAY_SORT(export->lines, by_cost);
}

void graph_export_init(struct graph_export *export, const struct graph *graph, bool with_lines)
{
	const struct uncounted *uncounted = &graph->profile->uncounted;

	*export = (struct graph_export){ graph, .was_patched = uncounted->was_patching };
	missing_counts_init(&export->missing, graph->costs);
	list_omissions(export, uncounted);
	if (with_lines)
		list_lines(export, graph);
}

void graph_export_fini(struct graph_export *export)
{
	FOR_EACH (omission, export->omissions)
		free(omission->function);
	free(export->omissions.items);
	free(export->lines.items);
	code_totals_fini(&export->line_totals);
	missing_counts_fini(&export->missing);
	pruned_graph_fini(&export->pruned);
}

/* Returns the stack that has one more function, or line of one, than the given stack. */
static uint32_t extend(struct stack_export *export, uint32_t stack, uint32_t function)
{
	struct frame place = { .function = function }, frame = { .parent = stack };

	if (export->functions->items[function].is_inlined && stack != FRAME_TOP) {
		place.parent = export->stacks.items[stack].function;
		frame.parent = export->stacks.items[stack].parent;
	}
	frame.function = stack_tree_add(&export->places, place);
	return stack_tree_add(&export->stacks, frame);
}

static void add_contexts(struct stack_export *export, const struct context_tree *tree)
{
	AUTO(pointer) uint32_t *stacks = XCNEWVEC(uint32_t, tree->contexts.length);

	for (size_t i = 1; i < tree->contexts.length; i++) {
		const struct frame *frame = &tree->stacks.items[i];

		stacks[i] = extend(export, stacks[frame->parent], frame->function);
		if (tree->contexts.items[i].self > 0)
			ARRAY_PUSH(export->samples) = (struct exported_sample){
				stacks[i], .value = tree->contexts.items[i].self
			};
	}
}

static void add_arc(struct stack_export *export, struct function_list *functions,
		    const struct arc *arc, struct levels *levels)
{
	const struct costs *costs = functions->graph->costs;
	const struct symbol *symbols = costs->symtab->symbols.items;
	uint32_t stack = FRAME_TOP, callee = symtab_callee_of_arc(costs->symtab, arc->callee);

	if (!arc->count || symbols[callee].is_folded ||
	    !filter_shows(costs->selection.filter, &symbols[callee]) ||
	    !filter_keeps_arc(costs->selection.filter, arc->caller, arc->callee))
		return;
	location_levels(&costs->selection.locator, arc->caller - 1, levels);
	FOR_EACH (level, *levels) {
		const struct symbol *caller = &symbols[level->symbol];
		struct frame frame = { .function = level->symbol };

		if (!caller->is_folded && filter_shows(costs->selection.filter, caller))
			stack = extend(export, stack,
				       function_list_add_frame(functions, &frame, level->address));
	}
	stack = extend(export, stack, function_list_add_symbol(functions, callee));
	ARRAY_PUSH(export->samples) = (struct exported_sample){ stack, .calls = arc->count };
	export->has_calls = true;
}

void stack_export_init(struct stack_export *export, const struct context_tree *tree,
		       struct function_list *functions, bool with_calls)
{
	const struct costs *costs = functions->graph->costs;
	struct levels levels = { 0 };

	*export = (struct stack_export){ functions, tree->measure, costs->symtab->object->path,
					 .rate = costs->sampling->lowest_rate };
	missing_counts_init(&export->missing, costs);
	stack_tree_init(&export->places);
	stack_tree_init(&export->stacks);
	add_contexts(export, tree);
	if (with_calls && costs->selection.with_unattributed)
		FOR_EACH (arc, costs->profile->unattributed.arcs)
			add_arc(export, functions, arc, &levels);
	if (with_calls)
		FOR_EACH (arc, costs->arcs)
			add_arc(export, functions, arc, &levels);
	free(levels.items);
}

void stack_export_fini(struct stack_export *export)
{
	missing_counts_fini(&export->missing);
	stack_tree_fini(&export->places);
	stack_tree_fini(&export->stacks);
	free(export->samples.items);
}
