/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Joins the parts of the calls that were suspended with their coroutines.  They may come in any
 * order, since a coroutine may move between threads, and those are read one after the other.
 */
#ifndef ANALYSIS_TRACE_CALL_PARTS_H
#define ANALYSIS_TRACE_CALL_PARTS_H

#include "analysis/trace/replay.h"

/* At most so many calls can be waiting for the rest of their parts. */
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

/*
 * Takes a step that leaves one part of a call.  If the call is now complete, fills in joined and
 * returns true.
 */
bool call_parts_add(struct call_parts *parts, const struct step *step, size_t process,
		    struct joined_call *joined);
void call_parts_fini(struct call_parts *parts);

#endif
