/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/ifunc_names.h"

#include "symbols/tail_calls.h"

static void name_chosen_variants(struct runs *runs)
{
	struct symtab *symtab = runs->symtab;
	AUTO(pointer) uint64_t *most_periods = XCNEWVEC(uint64_t, symtab->symbols.length);
	AUTO(pointer) const char **names = XCNEWVEC(const char *, symtab->symbols.length);
	AUTO(tail_calls) struct tail_calls calls;

	tail_calls_init(&calls, symtab);
	FOR_EACH_PROCESS (process, *runs)
		FOR_EACH (node, process->nodes) {
			const struct span *span =
				node->periods ? symtab_find(symtab, runs_address(runs, process,
										 node->address) -
									    1) :
						NULL;

			if (!span || node->periods <= most_periods[span->symbol] ||
			    !symbol_may_be_variant(symtab, span_symbol(symtab, span)))
				continue;

			uint64_t site = runs_address(
				runs, process, process->nodes.items[node->parent - 1].address);
			const char *name =
				tail_calls_route(&calls, site, span->symbol)->chosen_name;

			if (name) {
				names[span->symbol] = name;
				most_periods[span->symbol] = node->periods;
			}
		}
	for (size_t id = 0; id < symtab->symbols.length; id++)
		if (names[id]) {
			symtab->symbols.items[id].name = names[id];
			symtab->symbols.items[id].kind = SYMBOL_FUNCTION;
		}
}

/* libbfd calls the stub for such a function *ABS*+0x9be70@plt. */
static void name_stubs_of_variants(struct runs *runs)
{
	AUTO(exports) struct exports exports = { .symtab = runs->symtab };

	FOR_EACH (symbol, runs->symtab->symbols) {
		const char *name = symbol->kind == SYMBOL_STUB && symbol->module &&
						   *symbol->name == '*' ?
					   exports_find(&exports, symbol, symbol->module).name :
					   NULL;
		AUTO(pointer) char *stub_name = name ? concat(name, "@plt", NULL) : NULL;

		if (stub_name)
			symbol->name = strings_keep(&runs->libraries.strings, stub_name);
	}
}

void variants_name(struct runs *runs)
{
	name_chosen_variants(runs);
	name_stubs_of_variants(runs);
}
