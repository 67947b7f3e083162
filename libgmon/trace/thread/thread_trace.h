/* SPDX-License-Identifier: MIT */
/*
 * One thread's part of the trace: its open calls, and the buffer in the record
 * that its events go to.  Only that thread uses it, its signal handlers included.
 */
#ifndef GMON_TRACE_THREAD_THREAD_TRACE_H
#define GMON_TRACE_THREAD_THREAD_TRACE_H

#include "trace/process/ticks.h"
#include "trace/sites/sites.h"
#include "trace/stacks/stack_walk.h"

/* A time, with how much of all the time before it was not the program's work. */
struct gmon_moment {
	uint64_t ticks, own_ticks, waited_ns;
};

struct gmon_frame {
	uintptr_t slot; /* where its return address is */
	uintptr_t return_address; /* 0 if it is not known */
	const struct gmon_site *site;
	struct gmon_moment entered;
	uintptr_t jump_target; /* of a tail call that no hook has followed up; 1 if unknown; or 0 */
	uint64_t part; /* as in GMON_WORD_SWITCH; stale unless it came with its stack */
};

enum { GMON_MOST_STACKS = 16 };

/* A stack, or as much of one as can be walked in one go. */
struct gmon_lane_stack {
	uintptr_t base; /* the stack pointer at which every walk of it ends */
	uintptr_t origin; /* the code in which they end, if that is in a module */
	enum gmon_stack_kind kind;
	uint32_t first; /* the number of open calls that are on the stacks outside it */
	uintptr_t first_slot; /* of its outermost call */
	uint64_t resumed_ticks;
};

/* Stored in one go, so that a hook that is never finished leaves both right. */
union gmon_fill {
	struct {
		uint32_t used; /* words of the buffer */
		uint32_t depth; /* calls that are open as far as the events tell */
	};
	uint64_t both;
};

struct gmon_lane {
	uintptr_t busy; /* the place on the stack of the hook that is at work, or 0 */
	struct gmon_frame *frames; /* with sentinels; never freed */
	uint32_t depth, capacity;
	union gmon_fill fill;
	uint32_t quick_limit; /* of used words, for quick.h; 0 unless the trace is plain */
	uint32_t queued; /* events of signal handlers that found it busy */
	struct gmon_block *block;
	struct gmon_moment now, written; /* of the last hook, and of the last event */
	/* The same for the assembly: the most ticks in a brief word, and its limits, or 0. */
	uint64_t brief_ticks;
	uint32_t cycles_limit, quick_depth;
	uint64_t exit_count;
	uint32_t skipped_depth; /* from which on it leaves all calls out */
	uint64_t skipped_ticks; /* the cost of a call that is not traced */
	uint64_t estimated_ticks; /* the part of its own ticks that is from such costs */
	uint64_t seen_open_ticks; /* when a sample last found the innermost call open */
	uintptr_t floor; /* see stacks.h */

	/* What is traced. */
	const uint64_t *is_paused;
	uint32_t most_depth;
	bool needs_trigger, is_in_pause, has_left_out;
	bool is_chosen; /* by GMON_TRACE_THREADS */
	uint32_t calls_before_choice; /* until its name is looked at again; 0 for never */
	uint32_t choice_count;
	uint64_t least_ticks;
	uint64_t dropped_ticks; /* the cost of a call that is too short */

	uint64_t epoch, block_count;
	uint64_t whole_cost; /* for the next block */
	struct gmon_moment block_start;
	uint64_t block_start_exits;
	uint32_t periods, profiler_periods; /* of the samples since then */

	/* See gaps.h. */
	uint64_t long_gap_ticks, measured_gap_ticks;
	uint32_t watched_gaps;
	uint64_t off_cpu_ns; /* the monotonic clock less its CPU clock, when last read */
	uint64_t seen_over_ticks; /* when a sample last found the innermost call to be over */

	bool is_guessing; /* at the times of the exits that it writes */
	struct gmon_reckoning {
		uint64_t written_ticks, own_ticks, estimated_ticks,
			exit_count; /* at the last sample */
		uint64_t skipped_ticks, dropped_ticks; /* as calibrated */
		int64_t calibrated_sum, sampled_sum, error_sum;
		uint64_t factor; /* from those to the costs in use; shifted as a cost */
	} reckoning;

	/* See stacks.h. */
	bool has_switched;
	uint32_t stack_count;
	struct gmon_lane_stack vacant, stacks[GMON_MOST_STACKS];

	bool is_retired;
	uint32_t retired_count;
	struct gmon_lane *next_retired;
	struct gmon_queue *queue;
	void *plugin_stack;
	uint32_t detail_depth; /* of the call that the detail is for, or 0 */
	char detail[GMON_LONGEST_TEXT + 1];
};

GMON_INLINE void gmon_lane_estimate_own(struct gmon_lane *lane, uint64_t ticks)
{
	lane->now.own_ticks += ticks;
	lane->estimated_ticks += ticks;
}

/* The quick ways are open only to a lane of this epoch, in a plain trace. */
extern GMON_HIDDEN _Atomic uint64_t gmon_trace_epoch;
extern GMON_HIDDEN bool gmon_trace_is_plain; /* so that quick.h can write its events */

/* Whether any call has been left out of the trace, or lost. */
extern GMON_HIDDEN _Atomic bool gmon_trace_has_left_out;

/* NULL until the thread's first traced call, and while the runtime is at work in it. */
extern GMON_HIDDEN GMON_THREAD_LOCAL struct gmon_lane *gmon_own_lane;

/* All hook path.  None takes the record lock, which itself uses lanes. */

/* For so many open calls.  Fails when memory runs out, or at the limit. */
bool gmon_lane_make_room(struct gmon_lane *lane, uint32_t depth);

/* As memcpy, for a whole number of words. */
void gmon_copy_words(void *to, const void *from, size_t size);

/* Works out the limits of the quick ways, from its rules and capacity. */
void gmon_lane_set_limits(struct gmon_lane *lane);

/*
 * For a lane whose hook a signal handler has left.  That hook may yet go on, if
 * the handler has only switched stacks, so it keeps the lane and the thread gets
 * a copy, which this returns.  Signals are blocked.
 */
struct gmon_lane *gmon_lane_retire(struct gmon_lane *lane);

#endif
