/* SPDX-License-Identifier: MIT */
/*
 * Remembers what walks of the stack have shown: that a call which returns to some address, and
 * lies so far below some anchor, is on the anchor's stack and inside it.  An anchor is an open
 * call or the base of a stack.  So most hooks find their place without a walk.
 *
 * All threads share the cache, and it may forget anything.  All hook path.
 */
#ifndef GMON_TRACE_STACKS_WALK_CACHE_H
#define GMON_TRACE_STACKS_WALK_CACHE_H

#include "arch.h"
#include "trace/process/constants.h"

/* It has a word for each 16-bit index.  A key is at its own index, or at the one beside it. */
extern GMON_HIDDEN uintptr_t *const gmon_walk_cache;

struct gmon_walk_key {
	uintptr_t index, value;
};

/* The identity tells the anchor from others that have been at the same place on the stack. */
GMON_INLINE struct gmon_walk_key gmon_walk_key(uintptr_t entry_sp, uintptr_t return_address,
					       uintptr_t anchor, uintptr_t identity)
{
	/* With 32 bits, the usual factor would shift the distance out. */
	uintptr_t factor = sizeof(entry_sp) > 4 ? GMON_DISTANCE_FACTOR : 0x10001;
	uintptr_t sum = (entry_sp - anchor) * factor + gmon_code_address(return_address);

	return (struct gmon_walk_key){ (uint16_t)sum, sum ^ identity };
}

GMON_INLINE bool gmon_walk_cache_has(struct gmon_walk_key key)
{
	return __atomic_load_n(&gmon_walk_cache[key.index], __ATOMIC_RELAXED) == key.value ||
	       __atomic_load_n(&gmon_walk_cache[key.index ^ 1], __ATOMIC_RELAXED) == key.value;
}

void gmon_walk_cache_add(struct gmon_walk_key key);

#endif
