/* SPDX-License-Identifier: GPL-3.0-or-later */
/* One thread's longest calls in order, for viewers that cannot hold them all. */
#ifndef ANALYSIS_TRACE_TIMELINE_H
#define ANALYSIS_TRACE_TIMELINE_H

#include "analysis/trace/replay.h"

/* Which calls and marks of the traces there is room for. */
struct timeline_budget {
	const struct traces *traces;
	double origin_ns; /* where the time line starts */
	double least_ns; /* a shorter call is left out */
	uint64_t calls, kept_calls, most_calls;
	double span_ns; /* from first step to last, summed over the threads */
	uint64_t marks, mark_stride; /* one mark in so many is kept */
};

/* A viewer draws by the clock, so no cost is subtracted, and a caller is never the shorter. */
static inline double timeline_length_ns(const struct step *exit, struct replay_limits limits)
{
	return exit->time_ns - fmax(exit->start_ns, limits.range.since_ns);
}

/* Reads all events once, to find how long a call must be for at most so many to be kept. */
struct timeline_budget timeline_plan(const struct traces *traces, uint64_t most_calls);

struct timeline {
	struct replay replay;
	const struct timeline_budget *budget;
	ARRAY(struct step) open; /* the entries of the open calls */
	size_t told; /* how many of those have been handed out */
	uint64_t *marks;
	bool has_step;
	struct step step; /* an exit that waits until those entries have been handed out */
};

/* All threads share the count of marks, or each of them would keep its first mark. */
void timeline_init(struct timeline *line, const struct traced_thread *thread,
		   const struct timeline_budget *budget, uint64_t *marks);
void timeline_fini(struct timeline *line);

/* As replay_next, but only an exit has its call's detail. */
bool timeline_next(struct timeline *line, struct step *step);

#endif
