/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/strings.h"

#include "base/memory.h"

#include HASHTAB_HEADER

static int are_equal(const void *a, const void *b)
{
	return !strcmp(a, b);
}

const char *strings_keep(struct strings *strings, const char *text)
{
	if (!strings->table)
		strings->table = htab_create(1, htab_hash_string, are_equal, free);

	void **slot = htab_find_slot(strings->table, text, INSERT);

	if (!*slot)
		*slot = xstrdup(text);
	return *slot;
}

void strings_fini(struct strings *strings)
{
	if (strings->table)
		htab_delete(strings->table);
}
