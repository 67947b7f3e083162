/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/names.h"

#include <inttypes.h>

#include DEMANGLE_HEADER

#include "base/text.h"

static char *unnamed_name(const struct symtab *symtab,
			  const struct symbol *symbol)
{
	const struct section *section = object_find_code(
		symtab->object, symbol->address, symbol->address + 1);

	return xasprintf("<unnamed %s+0x%" PRIx64 ">", symbol->name,
			 symbol->address - section->low);
}

char *symbol_display_name(const struct symtab *symtab,
			  const struct symbol *symbol)
{
	char *name = symbol->kind == SYMBOL_UNNAMED ?
			     unnamed_name(symtab, symbol) :
			     cplus_demangle(symbol->name,
					    DMGL_ANSI | DMGL_PARAMS);

	return text_make_printable(name ? name : xstrdup(symbol->name));
}

char *symbol_display_file(const struct symtab *symtab,
			  const struct symbol *symbol)
{
	const char *path = symbol->is_local ?
				   object_find_source(symtab->object,
						      symbol->address) :
				   NULL;

	return path ? text_make_printable(xstrdup(lbasename(path))) : NULL;
}
