/* SPDX-License-Identifier: MIT */
/* Offsets and constants for the assembly; count/layout_check.c checks them against the C. */
#ifndef GMON_ARCH_HOOK_LAYOUT_H
#define GMON_ARCH_HOOK_LAYOUT_H

#define GMON_WORD __SIZEOF_POINTER__

#define GMON_CONTROL_TLS_OFFSET 0
#define GMON_CONTROL_MISS GMON_WORD
#define GMON_CONTROL_HOOKS_START (3 * GMON_WORD)
#define GMON_CONTROL_TRACE_ENTRY (5 * GMON_WORD)
#define GMON_CONTROL_TRACE_EXIT (6 * GMON_WORD)

#define GMON_TABLE_MASK 0
#define GMON_TABLE_SLOTS 48

#define GMON_SLOT_ADDRESS 0
#define GMON_SLOT_CALLER 8
#define GMON_SLOT_COUNT 16
#define GMON_SLOT_SIZE 32

/*
 * The search for a call starts ((caller * FACTOR + callee) & mask) * SCALE bytes into the slots.
 * A better hash costs more in latency than it saves in collisions.
 */
#define GMON_HASH_FACTOR 109
#define GMON_HASH_SHIFT 3
#define GMON_HASH_SCALE (1 << GMON_HASH_SHIFT)

#define GMON_CHECK_OFFSET(type, member, offset)                                                    \
	_Static_assert(offsetof(struct type, member) == (size_t)(offset),                          \
		       "the assembly is wrong about " #member)

#endif
