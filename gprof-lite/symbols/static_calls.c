/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/static_calls.h"

#if HAVE_CAPSTONE
#include <capstone.h>
#endif

#include "symbols/calls.h"
#include "symbols/instrumentation.h"

/* Calls of the hook, and of libraries, would only be noise in every entry. */
static void consider(struct static_calls *calls, const struct symtab *symtab, uint64_t end)
{
	struct call_instruction call = call_ending_at(symtab->object, end);
	const struct span *callee = call.kind == CALL_DIRECT ?
					    symtab_find_callee(symtab, call.target) :
					    NULL;

	if (callee && span_symbol(symtab, callee)->kind == SYMBOL_FUNCTION &&
	    !is_hook(span_symbol(symtab, callee)->name))
		ARRAY_PUSH(*calls) = (struct arc){ end, call.target, 0 };
}

static bool is_readable_function(const struct symtab *symtab, const struct span *span)
{
	return span_symbol(symtab, span)->kind != SYMBOL_GAP &&
	       calls_are_known(symtab->object, span->high);
}

#if HAVE_CAPSTONE
/* Instructions vary in length, so only decoding tells a call from an operand. */
static struct error *sweep_x86(struct static_calls *calls, const struct symtab *symtab)
{
	const struct object *object = symtab->object;
	csh decoder;
	cs_err status = cs_open(CS_ARCH_X86, object->cpu == CPU_X86_64 ? CS_MODE_64 : CS_MODE_32,
				&decoder);

	if (status != CS_ERR_OK)
		return error_advise(error_new(NULL, "Capstone cannot decode x86 code: %s",
					      cs_strerror(status)),
				    "Leave out -c.");
	/* It steps over the bytes of instructions that are newer than it is. */
	cs_option(decoder, CS_OPT_SKIPDATA, CS_OPT_ON);

	cs_insn *instruction = cs_malloc(decoder);

	FOR_EACH (span, symtab->spans) {
		const struct section *section = object_code_at(object, span->high - 1);

		if (!is_readable_function(symtab, span) || section->low > span->low)
			continue;

		const uint8_t *code = section->bytes + (span->low - section->low);
		size_t left = (size_t)(span->high - span->low);
		uint64_t address = span->low;

		while (cs_disasm_iter(decoder, &code, &left, &address, instruction))
			if (instruction->id == X86_INS_CALL)
				consider(calls, symtab, address);
	}
	cs_free(instruction, 1);
	cs_close(&decoder);
	return NULL;
}
#endif

struct error *static_calls_find(struct static_calls *calls, const struct symtab *symtab)
{
	enum cpu cpu = symtab->object->cpu;

	if (cpu == CPU_X86 || cpu == CPU_X86_64)
#if HAVE_CAPSTONE
		return sweep_x86(calls, symtab);
#else
		note("-c may take other bytes for a call; for exact results, install libcapstone-dev and build gprof-lite again");
#endif
	if (cpu == CPU_OTHER)
		note("-c adds nothing, because the call instructions of the CPU of %s are not known",
		     symtab->object->path);
	FOR_EACH (span, symtab->spans)
		if (is_readable_function(symtab, span))
			for (uint64_t address = span->low; address < span->high; address++)
				consider(calls, symtab, address + 1);
	return NULL;
}

void static_calls_fini(struct static_calls *calls)
{
	free(calls->items);
}
