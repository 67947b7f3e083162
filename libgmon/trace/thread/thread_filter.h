/* SPDX-License-Identifier: MIT */
/* Decides which of a thread's calls are traced, by the settings and the trace's pauses. */
#ifndef GMON_TRACE_THREAD_THREAD_FILTER_H
#define GMON_TRACE_THREAD_THREAD_FILTER_H

#include "trace/sites/site.h"

struct gmon_thread_filter {
	const uint64_t *pauses; /* the bytes of the trace's chunk, as one word */
	uint32_t most_depth;
	bool needs_trigger;
	bool is_in_pause; /* the trace was paused at the last entry that looked */
	bool has_left_out;
	bool is_chosen; /* by GMON_TRACE_THREADS */
	uint32_t calls_until_name_check; /* 0 if the thread's name does not matter */
	uint32_t name_check_count;
	uint64_t least_ticks; /* GMON_TRACE_MIN */
};

GMON_INLINE bool gmon_filter_pause_has_changed(const struct gmon_thread_filter *filter)
{
	return filter->is_in_pause == !__atomic_load_n(filter->pauses, __ATOMIC_RELAXED);
}

/* Whether a call from the site is traced, when so many calls are open. */
GMON_INLINE bool gmon_filter_wants(const struct gmon_thread_filter *filter,
				   const struct gmon_site *site, uint32_t depth)
{
	return site->is_chosen && filter->is_chosen && depth < filter->most_depth &&
	       (depth || !filter->needs_trigger || site->is_trigger) && !filter->is_in_pause;
}

/* Hook path.  Decides again whether the calling thread is chosen, since its name may change. */
void gmon_filter_check_name(struct gmon_thread_filter *filter);

/* The rest need the record lock, and an open trace. */

void gmon_filter_start(struct gmon_thread_filter *filter);

/* Warns of each name in GMON_TRACE_THREADS that no thread has had. */
void gmon_filter_report_unmatched(void);

#endif
