/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The statistics of a trace, by function. */
#ifndef ANALYSIS_TRACE_CALL_STATS_H
#define ANALYSIS_TRACE_CALL_STATS_H

#include "analysis/trace/call_parts.h"
#include "analysis/trace/durations.h"
#include "analysis/trace/replay.h"

struct function_stats {
	const struct shown_function *function;
	uint64_t calls; /* that begin in the trace */
	uint32_t open_count;
	bool is_seen, is_recursive;
	struct spent self, on_stack; /* a recursive call adds nothing to on_stack */
	struct durations durations; /* of the calls that begin and end in the trace */
};

struct stats_list {
	const struct function_stats **items;
	size_t length, capacity;
};

struct call_stats {
	ARRAY(struct function_stats) functions; /* in the order of the traces' list of functions */
	struct stats_list rows; /* the function with the most time first */
	struct stats_list candidates; /* for inlining; the one with the most calls first */
	bool has_times;
	uint64_t modules, threads, entries, exits, marks;
	uint64_t libc_entries;
	uint64_t most_entries; /* of any one thread */
	struct spent total;
	struct call_parts parts;
	double subtracted_ns; /* all of the profiler's time that was taken out */
	double hook_ns, call_ns; /* what the hooks of one call cost, and a call without them */
};

/* A function that is called this often, and is this brief, is a candidate for inlining. */
enum { CANDIDATE_LEAST_CALLS = 1000, CANDIDATE_LONGEST_NS = 100 };

void call_stats_init(struct call_stats *stats, const struct traces *traces);
void call_stats_fini(struct call_stats *stats);

#endif
