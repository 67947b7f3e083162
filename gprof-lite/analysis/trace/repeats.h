/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Makes one thread's calls into lines of the nesting, and folds runs of calls that repeat.  A turn
 * is one round of such a repeat.  Only so many lines are held back, so a longer turn is not found.
 */
#ifndef ANALYSIS_TRACE_REPEATS_H
#define ANALYSIS_TRACE_REPEATS_H

#include "analysis/trace/replay.h"

/* The most calls in one turn, not counting those inside them. */
enum { LONGEST_PERIOD = 8 };

enum line_kind {
	LINE_OPEN,
	LINE_CLOSE,
	LINE_CALL, /* a call with nothing inside it */
	LINE_MARK,
	LINE_GAP,
	LINE_PAUSE,
	LINE_REPEAT,
	LINE_REPEAT_END,
};

/* Inside a repeat, a line stands for all its turns, and has the first one's time. */
struct line {
	enum line_kind kind;
	enum ending ending;
	bool is_resumed, follows_switch;
	bool is_single; /* a repeat, or its end, around just one line */
	uint32_t function;
	uint64_t count; /* of a repeat's turns, or of the calls that it stands for */
	char *text; /* or NULL */
	double time_ns;
	struct spent spent;
	double longest_ns;
};

/* A call, a mark or a repeat that is complete.  Lines are numbered from the thread's start. */
struct repeat_item {
	uint64_t first_line;
	uint64_t shape; /* a hash of all but its times */
	uint64_t body_shape, turns; /* of a repeat; otherwise turns is 0 */
};

/* An open call, or the thread itself. */
struct repeat_level {
	uint64_t first_line;
	uint64_t shape; /* of the items that are no longer held */
	size_t first_item;
};

struct repeat_finder {
	struct replay replay;
	size_t most_lines; /* 1 folds nothing */
	ARRAY(struct line) lines;
	uint64_t first_line, next_line; /* the first in the array, and the first not handed out */
	ARRAY(struct repeat_item) items;
	ARRAY(struct repeat_level) levels;
};

void repeat_finder_init(struct repeat_finder *finder, const struct traces *traces,
			const struct traced_thread *thread, size_t most_lines);
void repeat_finder_fini(struct repeat_finder *finder);

/* Returns the next line, which is valid until the next call, or NULL at the end. */
const struct line *repeat_finder_next(struct repeat_finder *finder);

#endif
