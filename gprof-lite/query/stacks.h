/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The rules that turn the stacks of the model into those of a report.  They merge frames by
 * function and call site, put back the callers that tail calls have removed, and leave out the
 * profiler's frames and those that start a thread.  The rules of shown_frames.h then follow.
 */
#ifndef QUERY_STACKS_H
#define QUERY_STACKS_H

#include "query/shown_frames.h"
#include "symbols/symbol_set.h"

/* All zero but for the costs, in both places, which get the new frames. */
struct stack_rewriter {
	struct costs *costs;
	struct shown_frames shown;
	struct symbol_set with_callers; /* the functions that some stack shows a caller of */
	struct ancestry *ancestries; /* by frame of the model */
};

void stack_rewriter_fini(struct stack_rewriter *rewriter);

/*
 * Rewrites the stacks of one thread.  The samples are copies of the thread's, in the same order.
 * Each one that has a value gets its new stack, and its address is cleared if that is a
 * placeholder.
 */
void stacks_rewrite(struct stack_rewriter *rewriter, const struct thread *thread,
		    struct sample *samples, size_t count);

/* Adds a sample of the model, whose frame is from a bin, as one sample for each location in it. */
void bin_share_out(struct stack_rewriter *rewriter, const struct sample *bin);

/* The return address that the same rules give to an arc.  All stacks must be rewritten first. */
uint64_t stacks_rewrite_caller(const struct stack_rewriter *rewriter, const struct arc *arc);

#endif
