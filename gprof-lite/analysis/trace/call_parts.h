/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Joins the parts of the calls that were suspended with their coroutines.  They may come in any
 * order, since a coroutine may move between threads, and those are read one after the other.
 */
#ifndef ANALYSIS_TRACE_CALL_PARTS_H
#define ANALYSIS_TRACE_CALL_PARTS_H

#include "analysis/trace/replay.h"

/* That lack some of their parts at one time. */
enum { MOST_SPLIT_CALLS = 1000 * 1000 };

struct joined_call {
	double start_ns, duration_ns;
};

/* All zero is empty. */
struct call_parts {
	struct split_call **buckets;
	size_t count;
	bool is_cut;
};

/* For a step that leaves a part.  Returns whether that was all that its call still lacked. */
bool call_parts_add(struct call_parts *parts, const struct step *step, size_t process,
		    struct joined_call *joined);
void call_parts_fini(struct call_parts *parts);

#endif
