/* SPDX-License-Identifier: MIT */
/*
 * Remembers what walks of the stack have shown: that a call which returns to some address, and
 * lies so far below some anchor, is on the same stack and inside it.  An anchor is an open call
 * or the base of a stack.  Most hooks need no more than this to know where they are.
 *
 * All threads share it, and anything may be forgotten.  All hook path.
 */
#ifndef GMON_TRACE_STACKS_WALK_CACHE_H
#define GMON_TRACE_STACKS_WALK_CACHE_H

#include "arch.h"
#include "arch/hook_layout.h"

/* It has a word for each value of 16 bits.  A key is at its own index, or at the one beside it. */
extern GMON_HIDDEN uintptr_t *const gmon_known_calls;

struct gmon_call_key {
	uintptr_t index, value;
};

/* The anchor has a place on the stack, and something that tells it from others. */
GMON_INLINE struct gmon_call_key gmon_call_key(uintptr_t slot, uintptr_t return_address,
					       uintptr_t place, uintptr_t identity)
{
	/* With 32 bits, the usual factor would shift the distance out. */
	uintptr_t factor = sizeof(slot) > 4 ? GMON_DISTANCE_FACTOR : 0x10001;
	uintptr_t sum = (slot - place) * factor + gmon_code_address(return_address);

	return (struct gmon_call_key){ (uint16_t)sum, sum ^ identity };
}

GMON_INLINE bool gmon_call_is_known(struct gmon_call_key key)
{
	return __atomic_load_n(&gmon_known_calls[key.index], __ATOMIC_RELAXED) == key.value ||
	       __atomic_load_n(&gmon_known_calls[key.index ^ 1], __ATOMIC_RELAXED) == key.value;
}

void gmon_call_learn(struct gmon_call_key key);

#endif
