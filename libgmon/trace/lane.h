/* SPDX-License-Identifier: MIT */
/*
 * One thread's part of the trace: its open calls, and the buffer in the record
 * that its events go to.  Only that thread uses it, its signal handlers included.
 */
#ifndef GMON_LANE_H
#define GMON_LANE_H

#include "trace/sites.h"
#include "trace/ticks.h"

/* Asking the kernel whether a thread has waited takes about a hundredth of this. */
enum { GMON_LONG_GAP_NS = 20 * 1000 };

/* A time, with how much of all the time before it was not the program's work. */
struct gmon_moment {
	uint64_t ticks, own_ticks, waited_ns;
};

struct gmon_frame {
	uintptr_t slot; /* where its return address is */
	uintptr_t return_address; /* 0 if that may not be checked */
	const struct gmon_site *site;
	struct gmon_moment entered;
	uintptr_t jump_target; /* of a tail call that no hook has followed up; 1 if unknown; or 0 */
	uintptr_t padding;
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
	uint64_t exit_count; /* in the block */

	/* What is traced. */
	const uint64_t *is_paused;
	uint32_t most_depth;
	bool needs_trigger;
	bool is_chosen; /* by GMON_TRACE_THREADS */
	uint32_t calls_before_choice; /* until its name is looked at again; 0 for never */
	uint32_t choice_count;
	uint64_t least_ticks;
	uint64_t skipped_ticks,
		dropped_ticks; /* the cost of a call not traced, and of a short one */

	uint64_t epoch, block_count;
	uint64_t long_gap_ticks; /* after which it may have been waiting */
	uint64_t whole_cost; /* for the next block */
	struct gmon_moment block_start;
	uint32_t periods, profiler_periods; /* of the samples since then */
	uint64_t off_cpu_ns; /* the monotonic clock less its CPU clock, when last read */
	uint64_t callee_ticks; /* when a sample last found it in the target of a tail call */
	struct gmon_queue *queue;
	void *plugin_stack;
	uint32_t detail_depth; /* of the call that the detail is for, or 0 */
	char detail[GMON_LONGEST_TEXT + 1];
};

/* NULL until the thread's first traced call, and while the runtime is at work in it. */
extern GMON_HIDDEN GMON_THREAD_LOCAL struct gmon_lane *gmon_own_lane;

/* All but the last two are hook path. */

/* NULL if the thread can have none now. */
struct gmon_lane *gmon_lane_open(enum gmon_site_kind first_hook);

/* Fails when memory runs out. */
bool gmon_lane_grow(struct gmon_lane *lane);

/* Works out the limits of the quick ways, from its rules and capacity. */
void gmon_lane_set_limits(struct gmon_lane *lane);

/* Decides again whether the thread is chosen. */
void gmon_lane_choose(struct gmon_lane *lane);

/* Adds the time for which the thread has had no CPU since the last call of this. */
void gmon_lane_measure_wait(struct gmon_lane *lane);

/* Between these two nothing is traced, and the time is the profiler's own. */
struct gmon_suspension {
	struct gmon_lane *lane;
	uint64_t start_ticks;
};

struct gmon_suspension gmon_lane_suspend(void);
void gmon_lane_resume(struct gmon_suspension suspension);

/* For the sampler, with the lane that it has suspended. */
void gmon_lane_sample(struct gmon_lane *lane, uintptr_t sp, uint64_t cpu_ns);

/* For the child of a fork, whose first traced call takes over the open calls. */
void gmon_lane_forget(void);

#endif
