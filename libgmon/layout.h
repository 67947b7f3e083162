/* SPDX-License-Identifier: MIT */
/* Offsets and constants for the assembly; count.c checks them against the C. */
#ifndef GMON_LAYOUT_H
#define GMON_LAYOUT_H

#define GMON_WORD __SIZEOF_POINTER__

#define GMON_GATE_OPEN 0
#define GMON_GATE_TLS_OFFSET GMON_WORD
#define GMON_GATE_MISS (2 * GMON_WORD)
#define GMON_GATE_HOOKS_START (4 * GMON_WORD)

#define GMON_TABLE_MASK 0
#define GMON_TABLE_SLOTS 64

#define GMON_SLOT_ADDRESS 0
#define GMON_SLOT_CALLER 8
#define GMON_SLOT_COUNT 16
#define GMON_SLOT_SIZE 32

/* Two odd factors, so that neighbouring call sites and callees spread out. */
#define GMON_HASH_CALLER 0x61c88647
#define GMON_HASH_ADDRESS 0x2545f491
#define GMON_HASH_SHIFT 15

#endif
