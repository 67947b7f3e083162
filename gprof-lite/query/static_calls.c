/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "query/static_calls.h"

#include "symbols/code/branches.h"
#include "symbols/code/calls.h"
#include "symbols/code/instrumentation.h"

/* Calls of the hook, and of other modules, would only be noise in every entry. */
static bool add_call_ending_at(struct costs *costs, const struct module *module, uint64_t end)
{
	const struct symtab *symtab = costs->symtab;
	struct call_instruction call = call_ending_at(module->object, end - module->shift);
	const struct span *callee =
		call.kind == CALL_DIRECT ? symtab_find_callee(symtab, call.target + module->shift) :
					   NULL;

	if (!callee || span_symbol(symtab, callee)->kind != SYMBOL_FUNCTION ||
	    is_hook(span_symbol(symtab, callee)->name))
		return false;
	costs_add_arc(costs, &(struct arc){ end, call.target + module->shift, 0 });
	return true;
}

static bool is_readable_function(const struct symtab *symtab, const struct span *span)
{
	const struct module *module = span_module(symtab, span);

	return span_symbol(symtab, span)->kind != SYMBOL_GAP && module->object &&
	       (module->object == symtab->object || module->has_calls) &&
	       calls_are_known(module->object, span->high - module->shift);
}

bool costs_add_static_calls(struct costs *costs, struct notes *notes)
{
	const struct symtab *symtab = costs->symtab;
	bool has_any = false;
	AUTO(branches) struct branches branches = { 0 };
	enum cpu cpu = symtab->object->cpu;

	if ((cpu == CPU_X86 || cpu == CPU_X86_64) && !HAVE_CAPSTONE)
		note(notes,
		     "-c may take other bytes for a call; for exact results, install libcapstone-dev and build gprof-lite again");
	if (cpu == CPU_OTHER)
		note(notes,
		     "-c adds nothing, because the call instructions of the CPU of %s are not known",
		     symtab->object->path);
	FOR_EACH (span, symtab->spans) {
		const struct module *module = span_module(symtab, span);

		if (!is_readable_function(symtab, span))
			continue;
		if (!branches_find(&branches, symtab, span))
			for (uint64_t address = span->low; address < span->high; address++)
				has_any |= add_call_ending_at(costs, module, address + 1);
		FOR_EACH (branch, branches)
			if (!branch->target)
				has_any |= add_call_ending_at(costs, module, branch->end);
	}
	return has_any;
}
