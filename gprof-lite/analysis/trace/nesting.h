/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Merges the lines of all threads by time.  A repeat stays in one piece. */
#ifndef ANALYSIS_TRACE_NESTING_H
#define ANALYSIS_TRACE_NESTING_H

#include "analysis/trace/repeats.h"

struct thread_lines {
	const struct traced_thread *thread;
	struct repeat_finder finder;
	const struct line *line;
	uint64_t depth; /* of the line, in calls and repeats */
	uint64_t repeat_depth;
};

struct nesting {
	const struct traces *traces;
	bool folds;
	size_t started; /* how many threads are being read, or are done */
	ARRAY(struct thread_lines *) waiting;
	struct thread_lines *current;
};

void nesting_init(struct nesting *lines, const struct traces *traces, bool folds);
void nesting_fini(struct nesting *lines);

/* The thread with the next line, or NULL at the end.  Valid until the next call. */
const struct thread_lines *nesting_next(struct nesting *lines);

#endif
