/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notes on what --own-code may have taken for a library's code. */
#include "diagnostics/diagnose.h"

#include "symbols/names.h"
#include "symbols/own_code.h"

/* Less of the total than this gets no note. */
#define LEAST_SHARE 0.05

/* Such a function is as likely to be the user's, from a file that was compiled without -g. */
static bool lacks_source_beside_own_code(const struct costs *costs, const struct sample *sample)
{
	const struct symbol *symbols = costs->symtab->symbols.items,
			    *folded = &symbols[sample->folded];
	const struct module *module = symbol_module(costs->symtab, folded);
	uint32_t caller = costs->stacks.items[sample->stack].function;
	bool is_beside_own =
		caller > SYMBOL_ID_UNKNOWN && symbols[caller].module == folded->module &&
		source_definition_at(costs->selection.locator.source, symbols[caller].address).path;

	return folded->kind == SYMBOL_FUNCTION && is_beside_own && !module_is_static(module) &&
	       !source_definition_at(costs->selection.locator.source, folded->address).path;
}

/* A release build of the user's library has no -g, and cannot be told from somebody else's. */
static void diagnose_libraries(const struct costs *costs, struct notes *notes)
{
	const struct symtab *symtab = costs->symtab;
	AUTO(pointer) double *under = XCNEWVEC(double, symtab->modules.length);
	AUTO(pointer)
	bool *has_lines = source_find_modules_with_lines(costs->selection.locator.source, symtab);

	if (costs->selection.settings->own_code.length)
		return;
	FOR_EACH (sample, costs->samples)
		if (sample->folded)
			under[symtab->symbols.items[sample->folded].module] += sample->value;
	for (size_t i = 1; i < symtab->modules.length; i++) {
		const struct module *module = &symtab->modules.items[i];

		if (under[i] > LEAST_SHARE * costs->sampled && !has_lines[i] &&
		    !module_is_of_system(module))
			note(notes,
			     "%.0f%% is under %s, which has no debug information and so counts as a library; if it is yours, build it with -g, or name it in --own-code",
			     100 * under[i] / costs->sampled, module->name);
	}
}

void diagnose_own_code(const struct costs *costs, struct notes *notes)
{

	const struct sample *heaviest = NULL;
	double unsure = 0;

	if (!costs_have_own_code(costs))
		note(notes,
		     "next to none of the samples are in your own code or under it; say what that is with --own-code=PATTERNS, or leave the option out");
	diagnose_libraries(costs, notes);
	FOR_EACH (sample, costs->samples)
		if (lacks_source_beside_own_code(costs, sample)) {
			unsure += sample->value;
			heaviest = !heaviest || sample->value > heaviest->value ? sample : heaviest;
		}
	if (!heaviest || unsure < LEAST_SHARE * costs->sampled)
		return;

	AUTO(pointer)
	char *name = name_in_form(costs->symtab->symbols.items[heaviest->folded].name,
				  NAME_WITHOUT_PARAMETERS);

	note(notes,
	     "%.0f%% is under functions without debug information, such as %s, which count as a library's; if they are yours, compile them with -g",
	     100 * unsure / costs->sampled, name);
}
