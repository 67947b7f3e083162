/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The rules that turn stacks of real calls into those that a report shows.  Each inlined call gets
 * a frame, and folded code loses its frames to the line of the user's own code that called it.
 * Without inlined functions, the two kinds of stack are the same.
 */
#ifndef QUERY_SHOWN_FRAMES_H
#define QUERY_SHOWN_FRAMES_H

#include "query/costs.h"

/* All zero but for the costs, which get the shown frames. */
struct shown_frames {
	struct costs *costs;
	struct stack_tree real;
	ARRAY(struct stack_end) ends; /* by real frame, as far as they have been worked out */
};

/* The tree to add the real frames to. */
struct stack_tree *shown_frames_input(struct shown_frames *shown);

/* Takes a sample whose stack is in that tree, and gives it its shown stack and its place there. */
void shown_frames_move(struct shown_frames *shown, struct sample *sample);

void shown_frames_fini(struct shown_frames *shown);

#endif
