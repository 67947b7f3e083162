/* SPDX-License-Identifier: MIT */
/*
 * One thread's part of the trace.  Only that thread uses it, its signal handlers included.
 * All hook path.
 */
#ifndef GMON_TRACE_THREAD_THREAD_TRACE_H
#define GMON_TRACE_THREAD_THREAD_TRACE_H

#include "trace/stacks/thread_stacks.h"
#include "trace/thread/handler_queue.h"
#include "trace/thread/skipped_call_cost.h"
#include "trace/thread/thread_clock.h"
#include "trace/thread/thread_filter.h"

/* Each limit sums up several conditions, so that a fast path checks them with one comparison. */
struct gmon_fast_limits {
	uint32_t words; /* of the block, for fast_path.h; 0 if it may write none */
	uint32_t assembly_words; /* the same for fast_path.S */
	uint32_t assembly_depth; /* the assembly traces calls below this depth */
	uint32_t left_out_depth; /* and leaves all out from this depth on */
};

/* What calibration.c keeps, to compare the hooks' cost with the samples of one block. */
struct gmon_block_cost {
	uint64_t whole_cost; /* of a traced call, as measured at the block's start */
	struct gmon_moment start;
	uint64_t start_exit_count;
	uint32_t periods, profiler_periods;
};

/* A trace and those that it has replaced form a ring, in which the oldest comes next. */
struct gmon_retired_traces {
	struct gmon_thread_trace *next;
	uint32_t count;
};

struct gmon_thread_trace {
	struct gmon_handler_queue queue;
	struct gmon_fast_limits limits;
	struct gmon_open_calls calls;
	struct gmon_thread_clock clock;
	struct gmon_thread_filter filter;
	struct gmon_event_buffer buffer;
	struct gmon_skipped_call_cost skipped;
	struct gmon_thread_stacks stacks;
	struct gmon_block_cost block_cost;
	struct gmon_retired_traces retired;
	bool is_retired;
	void *plugin_stack;
};

/* Accounts for a call that the filter does not want. */
GMON_INLINE void gmon_thread_trace_leave_out(struct gmon_thread_trace *thread, uintptr_t entry_sp,
					     bool is_inside_innermost)
{
	gmon_skipped_call_charge(&thread->skipped, &thread->clock.now,
				 thread->skipped.filtered_ticks);
	if (!thread->filter.has_left_out)
		gmon_trace_has_left_out = thread->filter.has_left_out = true;
	if (is_inside_innermost)
		gmon_stacks_note_sp(&thread->stacks, entry_sp);
}

/* Makes room for so many open calls.  Fails without memory, or beyond GMON_DEEPEST_TRACE. */
bool gmon_thread_trace_make_room(struct gmon_thread_trace *thread, uint32_t depth);

/* Works out the fast paths' limits again, after a change of the epoch or the filter. */
void gmon_thread_trace_set_limits(struct gmon_thread_trace *thread);

/*
 * For a trace whose holder was interrupted by a signal handler that has not returned.  That hook
 * may yet go on, if the handler has only switched stacks.  So it keeps the trace, where it can do
 * no harm, and the thread goes on with the copy that this returns.  Signals must be blocked.
 */
struct gmon_thread_trace *gmon_thread_trace_retire(struct gmon_thread_trace *thread);

#endif
