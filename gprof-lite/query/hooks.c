/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/hooks.h"

#include "symbols/calls.h"
#include "symbols/instrumentation.h"

/* In bytes.  Only a prologue comes before the call of a hook. */
enum { LONGEST_PROLOGUE = 256, SHORTEST_CALL = 4 };

static struct counter_key key_of(size_t module, struct call_instruction call)
{
	return (struct counter_key){ module, call.kind, call.target };
}

static void add_named_hooks(struct counting *counting, size_t module, const struct object *object)
{
	FOR_EACH (symbol, object->defined)
		if (is_hook(symbol->name))
			counter_position(&counting->hooks,
					 key_of(module, (struct call_instruction){
								CALL_DIRECT, symbol->address }));
}

/* The pointer to a hook has no name, but the callee of an arc is where the hook returns to. */
static void add_hook_pointer(struct counting *counting, const bool *is_built, uint64_t callee)
{
	const struct span *span = symtab_find(counting->symtab, callee - 1);
	const struct symbol *symbol = span ? span_symbol(counting->symtab, span) : NULL;

	if (!symbol || !is_built[symbol->module] || callee - span->low < SHORTEST_CALL)
		return;

	const struct module *module = symbol_module(counting->symtab, symbol);
	struct call_instruction call = call_ending_at(module->object, callee - module->shift);

	if (call.kind == CALL_INDIRECT && call.target)
		counter_position(&counting->hooks, key_of(symbol->module, call));
}

static void find_hooks(struct counting *counting, const struct tally *tally)
{
	const struct symtab *symtab = counting->symtab;
	AUTO(pointer) bool *is_built = XCNEWVEC(bool, symtab->modules.length);

	for (size_t i = 0; i < symtab->modules.length; i++) {
		const struct module *module = &symtab->modules.items[i];

		is_built[i] = module->object && (!i || module->role <= GMON_ROLE_EXECUTABLE) &&
			      object_counts_calls(module->object);
		if (is_built[i])
			add_named_hooks(counting, i, module->object);
	}
	FOR_EACH (arc, tally->sum->arcs)
		add_hook_pointer(counting, is_built, arc->callee);
	FOR_EACH (arc, tally->stacks->arcs)
		add_hook_pointer(counting, is_built, arc->callee);
}

void counting_init(struct counting *counting, const struct tally *tally)
{
	const struct symtab *symtab = tally->locator->symtab;

	*counting = (struct counting){
		.symtab = symtab,
		.is_on = tally->sum->arcs.length || tally->stacks->arcs.length,
		.has_run = XCNEWVEC(bool, symtab->symbols.length),
	};
	counting->is_on &= !object_chooses_range(symtab->object) && !tally->sum->lost_calls;
	for (size_t i = 1; i < tally->frames.length; i++)
		counting->has_run[tally->frames.items[i].symbol] = true;
	FOR_EACH (call, tally->calls) {
		counting->has_run[call->callee] |= call->count > 0;
		if (call->caller != CALLER_OUTSIDE)
			counting->has_run[call->caller] |= call->count > 0;
	}
	if (counting->is_on)
		find_hooks(counting, tally);
}

void counting_fini(struct counting *counting)
{
	free(counting->has_run);
	counter_fini(&counting->hooks);
}

bool counting_knows_hooks(const struct counting *counting, size_t module)
{
	FOR_EACH (hook, counting->hooks)
		if (hook->key.first == module)
			return true;
	return false;
}

bool counting_has_hook(const struct counting *counting, const struct symbol *symbol)
{
	const struct module *module = symbol_module(counting->symtab, symbol);
	const struct span *span = symtab_find(counting->symtab, symbol->address);

	if (!span || !module->object || !counting->hooks.length)
		return false;
	for (uint64_t end = span->low + SHORTEST_CALL;
	     end <= span->high && end <= span->low + LONGEST_PROLOGUE; end++) {
		struct call_instruction call = call_ending_at(module->object, end - module->shift);

		if (call.kind && counter_has(&counting->hooks, key_of(symbol->module, call)))
			return true;
	}
	return false;
}

bool counting_proves_unused(const struct counting *counting, uint32_t symbol)
{
	return counting->is_on && !counting->has_run[symbol] &&
	       counting_has_hook(counting, &counting->symtab->symbols.items[symbol]);
}
