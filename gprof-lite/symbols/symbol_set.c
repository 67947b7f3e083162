/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/symbol_set.h"

enum { PAGE_FLAGS = 1024 };

void symbol_set_add(struct symbol_set *set, uint32_t id)
{
	while (set->pages.length <= id / PAGE_FLAGS)
		ARRAY_PUSH(set->pages) = NULL;

	bool **page = &set->pages.items[id / PAGE_FLAGS];

	if (!*page)
		*page = XCNEWVEC(bool, PAGE_FLAGS);
	(*page)[id % PAGE_FLAGS] = true;
}

bool symbol_set_has(const struct symbol_set *set, uint32_t id)
{
	size_t page = id / PAGE_FLAGS;

	return page < set->pages.length && set->pages.items[page] &&
	       set->pages.items[page][id % PAGE_FLAGS];
}

bool symbol_set_seek(const struct symbol_set *set, uint32_t *id)
{
	size_t first = *id % PAGE_FLAGS;

	for (size_t page = *id / PAGE_FLAGS; page < set->pages.length; page++, first = 0) {
		const bool *flags = set->pages.items[page];
		const bool *found = flags ? memchr(flags + first, true, PAGE_FLAGS - first) : NULL;

		if (found) {
			*id = (uint32_t)(page * PAGE_FLAGS + (size_t)(found - flags));
			return true;
		}
	}
	return false;
}

void symbol_set_fini(struct symbol_set *set)
{
	FOR_EACH (page, set->pages)
		free(*page);
	free(set->pages.items);
}
