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
	struct spent self, on_stack; /* the latter only of outermost calls */
	struct durations durations; /* of those that also end in it */
};

struct stats_list {
	const struct function_stats **items;
	size_t length, capacity;
};

struct call_stats {
	ARRAY(struct function_stats) functions; /* as in the view's list */
	struct stats_list rows, candidates; /* the most time, and the most calls, first */
	bool has_times;
	uint64_t modules, threads, entries, exits, marks;
	uint64_t libc_entries, most_entries; /* the latter in one thread */
	struct spent total;
	struct call_parts parts;
	double subtracted_ns, hook_ns, call_ns; /* the last two for one call */
};

/* What makes a candidate for inlining. */
enum { CANDIDATE_LEAST_CALLS = 1000, CANDIDATE_LONGEST_NS = 100 };

void call_stats_init(struct call_stats *stats, const struct traces *traces);
void call_stats_fini(struct call_stats *stats);

#endif
