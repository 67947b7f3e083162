/* SPDX-License-Identifier: MIT */
/* Finds a site by its address, in a hash table that all threads share. */
#ifndef GMON_TRACE_SITES_SITE_TABLE_H
#define GMON_TRACE_SITES_SITE_TABLE_H

#include "trace/process/constants.h"
#include "trace/sites/site.h"

/* It is open-addressed.  A full one is replaced, but stays readable for hooks that are in it. */
extern GMON_HIDDEN struct gmon_site_table {
	size_t mask;
	const struct gmon_site *_Atomic slots[];
} * _Atomic gmon_site_table;

GMON_INLINE size_t gmon_site_hash(uintptr_t address)
{
	return (uint32_t)address >> GMON_SITE_SHIFT;
}

/* Hook path.  This is the slow part of gmon_site_at, which takes the record lock. */
const struct gmon_site *gmon_site_add(uintptr_t address, enum gmon_site_kind kind,
				      uintptr_t function);

/* Hook path.  The function is 0 if the hook is not told it.  Returns NULL without memory. */
GMON_INLINE const struct gmon_site *gmon_site_at(uintptr_t address, enum gmon_site_kind kind,
						 uintptr_t function)
{
	const struct gmon_site_table *table = gmon_site_table;

	for (size_t i = gmon_site_hash(address);; i++) {
		const struct gmon_site *site = table->slots[i & table->mask];

		if (!site)
			return gmon_site_add(address, kind, function);
		if (site->key == address)
			return site;
	}
}

/* The rest need the record lock. */

/* Hides the sites in a module's code, until that module comes back at the same place. */
void gmon_site_table_unload(struct gmon_range code);

/* For the child of a fork.  The old sites stay readable, for the open calls that point to them. */
void gmon_site_table_forget(void);

#endif
