/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/names.h"

#include <inttypes.h>

#include DEMANGLE_HEADER

#include "base/text.h"
#include "symbols/inlined.h"
#include "symbols/spelling/demangle.h"

struct error *names_choose_style(const char *style)
{
	enum demangling_styles chosen = cplus_demangle_name_to_style(style);
	char *known = NULL;

	if (chosen != unknown_demangling) {
		cplus_demangle_set_style(chosen);
		return NULL;
	}
	for (const struct demangler_engine *engine = libiberty_demanglers;
	     engine->demangling_style_name; engine++)
		known = reconcat(known, known ? known : "", known ? ", " : "",
				 engine->demangling_style_name, NULL);

	struct error *error = error_advise(error_new(NULL, "unknown demangling style '%s'", style),
					   "The styles are %s.", known);

	free(known);
	return error;
}

char *name_in_form(const char *mangled, enum name_form form)
{
	/* A suffix from @ on, as in @plt, is not the compiler's, so it is not demangled. */
	const char *suffix = mangled + strcspn(mangled, "@");
	AUTO(pointer) char *stem = xstrndup(mangled, (size_t)(suffix - mangled));
	AUTO(pointer)
	char *name = form == NAME_MANGLED ? NULL : demangle(stem, form != NAME_WITHOUT_PARAMETERS);

	return text_make_printable(concat(name ? name : stem, suffix, NULL));
}

static char *describe_code(const struct symtab *symtab, const struct symbol *symbol)
{
	const struct module *module = symbol_module(symtab, symbol);
	uint64_t address = symbol->address - module->shift;
	const struct section *section = object_code_at(module->object, address);

	if (text_starts_with(section->name, ".plt") || !strcmp(section->name, ".iplt"))
		return text_format("<stubs %s>", symbol->name);
	return text_format("<unnamed %s+0x%" PRIx64 ">", symbol->name, address - section->low);
}

char *symbol_display_name(const struct symtab *symtab, const struct symbol *symbol,
			  enum name_form form)
{
	if (symbol->kind == SYMBOL_UNNAMED || symbol->kind == SYMBOL_GAP)
		return text_make_printable(describe_code(symtab, symbol));
	char *name = name_in_form(symbol->name, form);

	return symbol->kind == SYMBOL_INLINED ? reconcat(name, name, INLINED_MARK, NULL) : name;
}
