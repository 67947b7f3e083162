/* SPDX-License-Identifier: MIT */
/* The places that call the trace's hooks, and what was worked out about each. */
#ifndef GMON_TRACE_SITES_SITES_H
#define GMON_TRACE_SITES_SITES_H

#include "arch/hook_layout.h"
#include "common/annotate.h"
#include "common/elf/image.h"

enum gmon_site_kind {
	GMON_SITE_FENTRY,
	GMON_SITE_ENTER, /* these two call the hooks of -finstrument-functions */
	GMON_SITE_EXIT,
	GMON_SITE_DETOUR, /* a patched function, whose address is one less */
	GMON_SITE_LIBC, /* a wrapper, whose name is its address */
};

/* Where the function's return address is. */
enum gmon_slot_base { GMON_FROM_STACK, GMON_FROM_FRAME, GMON_SAVED_IN_FRAME, GMON_NOT_KNOWN };

struct gmon_site {
	_Atomic uintptr_t key; /* its address, or 0 while its module is unloaded */
	uint32_t brief_word; /* its entry as one word, without the time; or 0 */
	bool is_chosen, is_trigger;
	uintptr_t address, function;
	uint64_t pinned;
	const char *name; /* NULL unless a setting needs names */
	uint32_t number; /* of its function in the record */
	int32_t slot_offset;
	enum gmon_slot_base slot_base : 8;
	enum gmon_site_kind kind : 8;
	bool has_caller_in_slot, has_unwind_rules;
	bool is_inlined; /* so it shares its caller's return address */
	bool is_double; /* its function has both kinds of hooks, and the other kind serves */
};

/* Open-addressed.  A full one is replaced, and stays readable. */
extern GMON_HIDDEN struct gmon_site_table {
	size_t mask;
	const struct gmon_site *_Atomic slots[];
} * _Atomic gmon_site_table;

GMON_INLINE size_t gmon_site_hash(uintptr_t address)
{
	return (uint32_t)address >> GMON_SITE_SHIFT;
}

/* Hook path.  NULL if it is new. */
GMON_INLINE const struct gmon_site *gmon_site_find(uintptr_t address)
{
	const struct gmon_site_table *table = gmon_site_table;

	for (size_t i = gmon_site_hash(address);; i++) {
		const struct gmon_site *site = table->slots[i & table->mask];

		if (!site || site->key == address)
			return site;
	}
}

/* Hook path.  The function is 0 if the hook is not told it.  NULL when memory runs out. */
const struct gmon_site *gmon_site_at(uintptr_t address, enum gmon_site_kind kind,
				     uintptr_t function);

/* The rest need the record lock. */

void gmon_sites_unload(struct gmon_range range);

/* For the child of a fork.  The sites stay readable. */
void gmon_sites_forget(void);

#endif
