/* SPDX-License-Identifier: MIT */
/*
 * A window is a run of instructions that moves to a stub, and leaves a jump in its place.
 * Execution can come into it only at its start, and a call can only be its last.
 */
#ifndef GMON_RUN_WINDOWS_H
#define GMON_RUN_WINDOWS_H

#include "plan/exits.h"

struct window {
	const struct instruction *first, *last;
	uint32_t end; /* with any padding that it uses */
	uint32_t island; /* if it holds only a short jump: where the long one is */
};

/* One function's.  The first is its entry. */
struct windows {
	struct window *items;
	size_t length, capacity;
};

/*
 * Replaces the list, and marks its bytes as taken.  The exits may be none.
 * Returns no reason, or why there is no room; then nothing is taken.
 */
enum gmon_reason windows_place(struct windows *windows, struct survey *survey,
			       const struct function *function, const struct exits *exits);

/* Adds windows where there is room for them, after the calls that may end unseen. */
void windows_add_returns(struct windows *windows, struct survey *survey,
			 const struct function *function);

#endif
