/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notes on what --own-code may have taken for a library's code. */
#include "diagnostics/diagnose.h"

#include "symbols/names.h"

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

void diagnose_own_code(const struct costs *costs, struct notes *notes)
{
	const double least_share = 0.05;
	const struct sample *heaviest = NULL;
	double unsure = 0;

	if (!costs_have_own_code(costs))
		note(notes,
		     "next to none of the samples are in your own code or under it; say what that is with --own-code=PATTERNS, or leave the option out");
	FOR_EACH (sample, costs->samples)
		if (lacks_source_beside_own_code(costs, sample)) {
			unsure += sample->value;
			heaviest = !heaviest || sample->value > heaviest->value ? sample : heaviest;
		}
	if (!heaviest || unsure < least_share * costs->sampled)
		return;

	AUTO(pointer)
	char *name = name_in_form(costs->symtab->symbols.items[heaviest->folded].name,
				  NAME_WITHOUT_PARAMETERS);

	note(notes,
	     "%.0f%% is under functions without debug information, such as %s, which count as a library's; if they are yours, compile them with -g",
	     100 * unsure / costs->sampled, name);
}
