/* SPDX-License-Identifier: MIT */
/* The parts of the record that hold a trace, as gmon.rec(5) gives them. */
#ifndef GMON_FORMAT_TRACE_H
#define GMON_FORMAT_TRACE_H

#include "common/format/record.h"

/* The full blocks of a live record are in a file of the same name, with this suffix instead. */
#define GMON_BLOCK_FILE_SUFFIX ".events"

enum gmon_trace_flag {
	GMON_TRACE_WRAPPED = 1 << 0, /* a ring that has lost its start */
	GMON_TRACE_FULL = 1 << 1,
	GMON_TRACE_UNWRITABLE = 1 << 2,
	GMON_TRACE_DISTURBED = 1 << 3, /* two hooks of one thread were at work at once */
	GMON_TRACE_LOST_STACK = 1 << 4, /* a coroutine could not be followed across a switch */
	GMON_TRACE_SHARED_STORAGE = 1 << 5, /* a thread was given up, as a clone had its storage */
};

/* Indexes of the bytes in a trace chunk's pauses.  Another process may write the first. */
enum gmon_trace_pause { GMON_PAUSED_BY_REQUEST, GMON_PAUSED_WITH_PROFILE };

enum gmon_trace_clock { GMON_TICKS_NONE, GMON_TICKS_CYCLES, GMON_TICKS_MONOTONIC };

enum { GMON_TICK_LENGTH_BITS = 32, GMON_COST_BITS = 8 };

/* The costs are in ticks, shifted left by GMON_COST_BITS. */
struct gmon_trace_chunk {
	uint8_t pauses[8];
	uint64_t epoch; /* blocks with another epoch belong to an earlier profile */
	uint64_t flags, clock;
	uint64_t start_ns; /* since 1970 */
	uint64_t start_ticks, latest_ticks;
	uint64_t tick_length; /* in nanoseconds, shifted left by GMON_TICK_LENGTH_BITS */
	uint64_t inner_cost; /* of the hooks, between a call's two time stamps */
	uint64_t whole_cost, call_cost; /* of both hooks, and of a call without them */
	uint64_t cost_factor; /* how much more the hooks cost by the samples; shifted too; or 0 */
	uint64_t size_limit, block_file_size;
	uint64_t lost_calls;
};

/* Functions are numbered from 1. */
struct gmon_function_item {
	uint64_t address; /* pinned, and just after a byte of it; or a mark */
	char name[24]; /* only for a call of libc */
};

/* Some events of one thread.  Its 32-bit words follow. */
struct gmon_block {
	uint64_t size; /* with this header, and any unused room */
	uint64_t epoch;
	uint64_t stream; /* the same in all blocks of the thread */
	uint64_t sequence, thread, tid;
	uint64_t start_ticks, start_depth;
	uint64_t word_count;
	uint64_t jump_word_count; /* if it equals word_count, the innermost call made a tail call */
	uint64_t quiet_ticks, quiet_cpu_ns; /* what samples have seen since the hook at that time */
	uint64_t has_ended;
	uint64_t whole_cost; /* as in the trace, but as measured around this block */
	uint64_t sum, check; /* of its words and of the above; 0 in a thread's buffer */
};

enum {
	GMON_BLOCK_SIZE = 64 * 1024,
	GMON_BLOCK_WORDS = (GMON_BLOCK_SIZE - sizeof(struct gmon_block)) / sizeof(uint32_t),
	GMON_BLOCKS_START = 4096, /* room for what a sealed record starts with */
	GMON_LONGEST_TEXT = 127,
	GMON_DEEPEST_TRACE = 1 << 20,
	GMON_MOST_FUNCTIONS = 1 << 20,
};

/* A word has a kind and, above it, a value: unless said otherwise, the ticks since the last. */
enum gmon_word_kind {
	GMON_WORD_ENTRY = 1, /* the next word is the function's number */
	GMON_WORD_EXIT,
	GMON_WORD_LEFT, /* the innermost call was found to be over, without a return */
	GMON_WORD_MARK,
	GMON_WORD_TIME,
	GMON_WORD_PAUSE, /* the first call that a pause has left out */
	GMON_WORD_OPEN, /* a call that began so many ticks before the block; as an entry */
	GMON_WORD_YOUNG, /* an entry that may yet prove too short, and moves no time on */
	/* These belong to the next of the above. */
	GMON_WORD_HIGH, /* the upper bits of the next word's value */
	GMON_WORD_OWN, /* ticks that were the profiler's, beyond the hooks' usual cost */
	GMON_WORD_WAIT, /* nanoseconds without a CPU */
	GMON_WORD_GUESS, /* the call may have ended at any time up to the event after */
	GMON_WORD_TEXT, /* so many bytes follow, the low byte of each word first */
	/* An entry in one word: 16 bits of ticks, and above them the function's number. */
	GMON_WORD_BRIEF,
	/* Belongs to the next event: a left call is only suspended, and an entry resumes one. */
	GMON_WORD_SWITCH,
};

/* A switch's value has the call's number, and in these low bits how often it has been resumed. */
enum { GMON_PART_BITS = 16, GMON_PART_MASK = (1 << GMON_PART_BITS) - 1 };

enum { GMON_WORD_KIND_BITS = 4, GMON_VALUE_BITS = 28, GMON_LARGEST_VALUE = (1 << 28) - 1 };

enum { GMON_BRIEF_FUNCTION_SHIFT = 20, GMON_BRIEF_FUNCTIONS = 1 << 12, GMON_BRIEF_TICKS = 0xffff };

/* A checksum that is quicker than gmon_check_words, as there may be gigabytes of blocks. */
static inline uint64_t gmon_block_sum(const uint32_t *words, size_t count)
{
	uint64_t sum = count % 2 ? words[count - 1] : 0, sum_of_sums = 0;

	for (size_t i = 0; i + 1 < count; i += 2) {
		sum += words[i] | (uint64_t)words[i + 1] << 32;
		sum_of_sums += sum;
	}
	return gmon_mix(sum) ^ sum_of_sums;
}

static inline uint64_t gmon_block_check(const struct gmon_block *block)
{
	return gmon_check_words(0, block, offsetof(struct gmon_block, check));
}

#endif
