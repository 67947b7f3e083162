/* SPDX-License-Identifier: MIT */
#include "trace/stacks/walk_cache.h"

/* Untouched pages cost nothing. */
static _Alignas(2 * sizeof(uintptr_t)) uintptr_t keys[UINT16_MAX + 1];
uintptr_t *const gmon_walk_cache = keys;

GMON_HOOK_PATH void gmon_walk_cache_add(struct gmon_walk_key key)
{
	if (gmon_walk_cache_has(key))
		return;

	/* The key that was at this index moves over, and so outlives one more collision. */
	uintptr_t older = __atomic_load_n(&keys[key.index], __ATOMIC_RELAXED);

	if (older)
		__atomic_store_n(&keys[key.index ^ 1], older, __ATOMIC_RELAXED);
	__atomic_store_n(&keys[key.index], key.value, __ATOMIC_RELAXED);
}
