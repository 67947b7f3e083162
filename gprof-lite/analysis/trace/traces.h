/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The traces of the chosen threads, with their clocks and functions. */
#ifndef ANALYSIS_TRACE_TRACES_H
#define ANALYSIS_TRACE_TRACES_H

#include <math.h>

#include "analysis/graph/function_list.h"
#include "base/notes.h"
#include "input/trace_file.h"

/* The part of a trace that --depth, --since and --until choose. */
struct replay_limits {
	uint64_t depth; /* the most calls that are shown inside each other */
	struct time_range range;
};

/* Times are in nanoseconds since the start of the process's run. */
struct traced_process {
	struct trace_file file;
	size_t number; /* from 1 */
	uint32_t *functions; /* by their numbers: positions in the list of functions */
	uint64_t pid;
	const char *program; /* the name of its executable, without the directory */
	bool has_times;
	double tick_ns, start_ns;
	double end_ns; /* when it ended; if that is unknown, when it was last known to live */
	double whole_ns, call_ns; /* of both hooks, and of a call without them */
	double cost_unit_ns, inner_share; /* these scale and divide a block's cost of hooks */
};

/* The CPU time of a short call may be below zero, as the hooks' cost is only a mean. */
struct spent {
	double cpu_ns, wait_ns;
};

/* Time that may be in the wrong call. */
struct doubtful_time {
	struct spent at_ends; /* during which calls ended unseen */
	struct spent at_switches; /* during which the thread changed stacks */
};

/* What the latest replay of a thread has added up, for the notes that follow a report. */
struct replayed_time {
	struct spent spent;
	struct doubtful_time doubtful;
};

struct traced_thread {
	const struct traced_process *process;
	struct stream stream;
	const struct thread *thread;
	uint64_t tid; /* its own, even if the record merged it with others */
	struct replayed_time *replayed;
};

/* All zero is empty. */
struct traces {
	const struct function_list *functions; /* those that the events name */
	struct replay_limits limits; /* as the user gave them; see traced_limits */
	ARRAY(struct traced_process *) processes;
	ARRAY(struct traced_thread) threads; /* in the order of their first events */
	bool has_times; /* every process has time stamps */
	bool has_chosen_threads; /* the user has asked for these threads */
	bool is_borrowed; /* the processes and threads belong to other traces */
	uint64_t size; /* of the threads' blocks, in bytes */
	uint64_t counted_calls; /* by the counting hooks of the same threads */
};

static inline double traced_time_ns(const struct traced_process *process, uint64_t ticks)
{
	return process->start_ns +
	       (double)(int64_t)(ticks - process->file.facts.start_ticks) * process->tick_ns;
}

static inline double traced_start_ns(const struct traced_thread *thread)
{
	return traced_time_ns(thread->process, thread->stream.items->start_ticks);
}

/* The limits, with a range that counts from the start of the process's run. */
static inline struct replay_limits traced_limits(const struct traces *traces,
						 const struct traced_process *process)
{
	return (struct replay_limits){
		traces->limits.depth, time_range_for(traces->limits.range, process->file.process)
	};
}

/* Whether any of the threads belongs to a process that was traced. */
bool threads_have_trace(const struct thread_list *threads);

/*
 * Opens the threads' traces, if they have any, and adds the traced functions to the list.  The
 * traces are the caller's to finish whatever the result.
 */
struct error *traces_open(struct traces *traces, const struct selection *selection,
			  struct function_list *functions, struct replay_limits limits);

/* Borrows one thread's part of traces that are open. */
void traces_of_thread(struct traces *part, const struct traces *all, const struct thread *thread);

void traces_fini(struct traces *traces);

#endif
