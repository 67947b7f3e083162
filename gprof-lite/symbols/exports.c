/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/exports.h"

#include "symbols/object_symbols.h"

/* libbfd's name for a stub of a function that its own module chooses at run time. */
#define CHOSEN_PREFIX "*ABS*+"

static int by_name(const void *left, const void *right)
{
	const struct raw_symbol *a = left, *b = right;

	return strcmp(a->name, b->name);
}

static const struct raw_symbols *exports_of(struct exports *exports, uint32_t module)
{
	const struct object *object = exports->symtab->modules.items[module].object;

	if (!exports->by_module)
		exports->by_module = XCNEWVEC(struct raw_symbols, exports->symtab->modules.length);

	struct raw_symbols *symbols = &exports->by_module[module];

	if (object && !symbols->capacity) {
		object_list_exports(object, symbols);
		ARRAY_SORT(*symbols, by_name);
	}
	return symbols;
}

/* Of several names, the longest is the standard's: strchr, not index. */
static const struct raw_symbol *find_chooser(const struct raw_symbols *symbols, uint64_t address)
{
	const struct raw_symbol *best = NULL;

	FOR_EACH (symbol, *symbols)
		if (symbol->is_indirect && symbol->address == address && *symbol->name != '_' &&
		    (!best || strlen(symbol->name) > strlen(best->name)))
			best = symbol;
	return best;
}

static const struct raw_symbol *find_name(const struct raw_symbols *symbols, const char *stub_name)
{
	AUTO(pointer) char *name = xstrndup(stub_name, strcspn(stub_name, "@"));
	const struct raw_symbol key = { .name = name };
	const struct raw_symbol *found = symbols->length ?
						 bsearch(&key, symbols->items, symbols->length,
							 sizeof(key), by_name) :
						 NULL;

	/* An old version of memcpy is a plain function. */
	if (found && found > symbols->items && found[-1].is_indirect && !by_name(found - 1, &key))
		return found - 1;
	if (found && found < &ARRAY_LAST(*symbols) && found[1].is_indirect &&
	    !by_name(found + 1, &key))
		return found + 1;
	return found;
}

struct export exports_find(struct exports *exports, const struct symbol *stub, uint32_t module)
{
	const struct raw_symbols *symbols = exports_of(exports, module);
	const struct raw_symbol *found = NULL;

	if (!text_starts_with(stub->name, CHOSEN_PREFIX))
		found = find_name(symbols, stub->name);
	else if (stub->module == module)
		found = find_chooser(symbols,
				     strtoull(stub->name + strlen(CHOSEN_PREFIX), NULL, 16));
	if (!found)
		return (struct export){ 0 };
	return (struct export){ found->name,
				found->address + exports->symtab->modules.items[module].shift,
				found->is_indirect };
}

struct export exports_search(struct exports *exports, const struct symbol *stub, uint32_t module)
{
	struct export found = exports_find(exports, stub, module);

	for (uint32_t other = 0; !found.name && other < exports->symtab->modules.length; other++)
		found = exports_find(exports, stub, other);
	return found;
}

void exports_fini(struct exports *exports)
{
	for (size_t i = 0; exports->by_module && i < exports->symtab->modules.length; i++)
		free(exports->by_module[i].items);
	free(exports->by_module);
}
