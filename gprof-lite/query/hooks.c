/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/hooks.h"

#include "symbols/code/calls.h"
#include "symbols/code/instrumentation.h"

/* In bytes.  Only a function's prologue comes before its call of a hook. */
enum { FARTHEST_HOOK = 256, SHORTEST_CALL = 4 };

static struct counter_key key_of(size_t module, struct call_instruction call)
{
	return (struct counter_key){ module, call.kind, call.target };
}

static void add_named_hooks(struct hooks *hooks, size_t module, const struct object *object)
{
	FOR_EACH (symbol, object->defined)
		if (is_hook(symbol->name))
			counter_position(&hooks->calls,
					 key_of(module, (struct call_instruction){
								CALL_DIRECT, symbol->address }));
}

/* The pointer to a hook has no name, but the callee of an arc is where the hook returns to. */
static void add_hook_pointer(struct hooks *hooks, const bool *is_built, uint64_t callee)
{
	const struct span *span = symtab_find(hooks->symtab, callee - 1);
	const struct symbol *symbol = span ? span_symbol(hooks->symtab, span) : NULL;

	if (!symbol || !is_built[symbol->module] || callee - span->low < SHORTEST_CALL)
		return;

	const struct module *module = symbol_module(hooks->symtab, symbol);
	struct call_instruction call = call_ending_at(module->object, callee - module->shift);

	if (call.kind == CALL_INDIRECT && call.target)
		counter_position(&hooks->calls, key_of(symbol->module, call));
}

/* A library may be known only by its names, or by its debug file. */
static bool has_code(const struct object *object)
{
	if (object)
		FOR_EACH (section, object->sections)
			if (section->is_code && section->bytes)
				return true;
	return false;
}

static void find_hooks(struct hooks *hooks, const struct costs *costs)
{
	const struct symtab *symtab = hooks->symtab;
	AUTO(pointer) bool *is_built = XCNEWVEC(bool, symtab->modules.length);

	for (size_t i = 0; i < symtab->modules.length; i++) {
		const struct module *module = &symtab->modules.items[i];

		is_built[i] = has_code(module->object) && (!i || module->role <= ROLE_EXECUTABLE) &&
			      object_counts_calls(module->object);
		if (is_built[i])
			add_named_hooks(hooks, i, module->object);
	}
	FOR_EACH (arc, costs->profile->unattributed.arcs)
		add_hook_pointer(hooks, is_built, arc->callee);
	FOR_EACH (arc, costs->arcs)
		add_hook_pointer(hooks, is_built, arc->callee);
}

void hooks_init(struct hooks *hooks, const struct costs *costs)
{
	const struct symtab *symtab = costs->symtab;

	*hooks = (struct hooks){
		.symtab = symtab,
		.is_on = costs->profile->unattributed.arcs.length || costs->arcs.length,
		.has_run = XCNEWVEC(bool, symtab->symbols.length),
	};
	hooks->is_on &= costs->has_counts && !object_chooses_range(symtab->object) &&
			!costs->profile->lost_calls;
	FOR_EACH (frame, costs->stacks)
		hooks->has_run[frame->function] |= !frame->is_from_bin;
	FOR_EACH (call, costs->calls) {
		hooks->has_run[call->callee] |= call->count > 0;
		if (call->caller != CALLER_OUTSIDE)
			hooks->has_run[call->caller] |= call->count > 0;
	}
	if (hooks->is_on)
		find_hooks(hooks, costs);
}

void hooks_fini(struct hooks *hooks)
{
	free(hooks->has_run);
	counter_fini(&hooks->calls);
}

bool hooks_are_known(const struct hooks *hooks, size_t module)
{
	FOR_EACH (hook, hooks->calls)
		if (hook->key.first == module)
			return true;
	return false;
}

bool hooks_found_in(const struct hooks *hooks, const struct symbol *symbol)
{
	const struct module *module = symbol_module(hooks->symtab, symbol);
	const struct span *span = symtab_find(hooks->symtab, symbol->address);

	if (!span || !module->object || !hooks->calls.length)
		return false;
	for (uint64_t end = span->low + SHORTEST_CALL;
	     end <= span->high && end <= span->low + FARTHEST_HOOK; end++) {
		struct call_instruction call = call_ending_at(module->object, end - module->shift);

		if (call.kind && counter_has(&hooks->calls, key_of(symbol->module, call)))
			return true;
	}
	return false;
}

bool hooks_prove_unused(const struct hooks *hooks, uint32_t symbol)
{
	return hooks->is_on && !hooks->has_run[symbol] &&
	       hooks_found_in(hooks, &hooks->symtab->symbols.items[symbol]);
}
