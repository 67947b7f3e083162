/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/ifunc_names.h"

#include "symbols/code/tail_calls.h"

/* Several public names may lead to one variant.  That of its heaviest sample holds. */
struct candidate {
	const char *name;
	double value;
};

static void find_candidates(struct candidate *candidates, const struct profile *profile,
			    const struct series *series, struct tail_calls *calls)
{
	FOR_EACH (sample, series->samples) {
		const struct frame *frame = &profile->stacks.items[sample->stack];
		const struct symbol *symbol = &profile->symtab->symbols.items[frame->function];

		if (sample->value <= candidates[frame->function].value ||
		    !symbol_may_be_variant(profile->symtab, symbol))
			continue;

		const char *name =
			tail_calls_route(calls, frame->site, frame->function)->chosen_name;

		if (name)
			candidates[frame->function] = (struct candidate){ name, sample->value };
	}
}

static void name_variants(struct symtab *symtab, const struct profile *profile)
{
	AUTO(pointer)
	struct candidate *candidates = XCNEWVEC(struct candidate, symtab->symbols.length);
	AUTO(tail_calls) struct tail_calls calls;

	tail_calls_init(&calls, symtab);
	FOR_EACH_PROCESS (process, *profile)
		FOR_EACH (thread, process->threads)
			find_candidates(candidates, profile, &thread->series[MEASURE_CPU_TIME],
					&calls);
	for (size_t id = 0; id < symtab->symbols.length; id++)
		if (candidates[id].name) {
			symtab->symbols.items[id].name = candidates[id].name;
			symtab->symbols.items[id].kind = SYMBOL_FUNCTION;
		}
}

/* libbfd calls the stub for such a function *ABS*+0x9be70@plt. */
static void name_stubs(struct symtab *symtab, struct strings *strings)
{
	AUTO(exports) struct exports exports = { .symtab = symtab };

	FOR_EACH (symbol, symtab->symbols) {
		if (symbol->kind != SYMBOL_STUB || !symbol->module || *symbol->name != '*')
			continue;

		const char *name = exports_find(&exports, symbol, symbol->module).name;
		AUTO(pointer) char *stub_name = name ? concat(name, "@plt", NULL) : NULL;

		if (stub_name)
			symbol->name = strings_keep(strings, stub_name);
	}
}

void ifunc_names_assign(struct symtab *symtab, const struct profile *profile,
			struct strings *strings)
{
	if (symtab->modules.length == 1)
		return;
	name_variants(symtab, profile);
	name_stubs(symtab, strings);
}
