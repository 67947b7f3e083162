/* SPDX-License-Identifier: MIT */
/* Offsets and constants for the assembly; layout.c checks them against the C. */
#ifndef GMON_LAYOUT_H
#define GMON_LAYOUT_H

#define GMON_WORD __SIZEOF_POINTER__

#define GMON_GATE_TLS_OFFSET 0
#define GMON_GATE_MISS GMON_WORD
#define GMON_GATE_HOOKS_START (3 * GMON_WORD)
#define GMON_GATE_TRACE_ENTRY (5 * GMON_WORD)
#define GMON_GATE_TRACE_EXIT (6 * GMON_WORD)

#define GMON_TABLE_MASK 0
#define GMON_TABLE_SLOTS 48

#define GMON_SLOT_ADDRESS 0
#define GMON_SLOT_CALLER 8
#define GMON_SLOT_COUNT 16
#define GMON_SLOT_SIZE 32

/*
 * A key's first slot is at ((caller * FACTOR + address) & mask) * SCALE.  A
 * better hash costs more in latency than it saves in collisions.
 */
#define GMON_HASH_FACTOR 109
#define GMON_HASH_SCALE 8

/* The trace's, for 64 bits. */
#define GMON_LANE_BUSY 0
#define GMON_LANE_FRAMES 8
#define GMON_LANE_DEPTH 16
#define GMON_LANE_USED 24
#define GMON_LANE_QUEUED 36
#define GMON_LANE_BLOCK 40
#define GMON_LANE_NOW_TICKS 48
#define GMON_LANE_NOW_OWN 56
#define GMON_LANE_WRITTEN_TICKS 72
#define GMON_LANE_WRITTEN_OWN 80
#define GMON_LANE_BRIEF_TICKS 96
#define GMON_LANE_CYCLES_LIMIT 104
#define GMON_LANE_QUICK_DEPTH 108
#define GMON_LANE_EXIT_COUNT 112
#define GMON_LANE_SKIPPED_DEPTH 120
#define GMON_LANE_SKIPPED_TICKS 128
#define GMON_LANE_ESTIMATED_TICKS 136
#define GMON_LANE_SEEN_OPEN_TICKS 144
#define GMON_LANE_IS_PAUSED 152

#define GMON_FRAME_SHIFT 6
#define GMON_FRAME_SIZE (1 << GMON_FRAME_SHIFT)
#define GMON_FRAME_SLOT 0
#define GMON_FRAME_RETURN 8
#define GMON_FRAME_SITE 16
#define GMON_FRAME_TICKS 24
#define GMON_FRAME_JUMP 48

#define GMON_SITES_MASK 0
#define GMON_SITES_SLOTS 8
#define GMON_SITE_KEY 0
#define GMON_SITE_BRIEF_WORD 8
#define GMON_SITE_IS_CHOSEN 12

#define GMON_BLOCK_WORD_COUNT 64
#define GMON_BLOCK_JUMP_WORD_COUNT 72
#define GMON_BLOCK_HEADER 128
#define GMON_EXIT_WORD 2
#define GMON_OWN_WORD 10
#define GMON_GUESS_WORD 12
#define GMON_LARGEST_WORD_VALUE 0xfffffff

#define GMON_OUTCOME_NOT_DONE 1
#define GMON_OUTCOME_QUEUED 2

/* Functions are aligned, and lie close together, so their addresses need no mixing. */
#define GMON_SITE_SHIFT 4

/* Frames of zeros before a lane's first. */
#define GMON_SENTINELS 4

/* Return addresses further apart than this may be on different stacks. */
#define GMON_NEAR_SIZE 65536

/* A hook's call ends within this many bytes of its function's start. */
#define GMON_PROLOGUE_SIZE 16

#endif
