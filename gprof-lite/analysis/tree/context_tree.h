/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The calling-context tree: a node for each chain of callers, from a trace or from samples. */
#ifndef ANALYSIS_TREE_CONTEXT_TREE_H
#define ANALYSIS_TREE_CONTEXT_TREE_H

#include "analysis/trace/replay.h"

/* Beyond this many, a new context of a trace counts as its caller's own time. */
enum { MOST_CONTEXTS = 500 * 1000 };

/* The figures of the frame that has the same position in the stacks. */
struct context {
	uint32_t first_child, next_sibling; /* the most time first; 0 for none */
	uint64_t calls;
	double self, total; /* in the tree's measure */
	double wait_ns; /* in it and its callees; only a trace has this */
};

struct context_tree {
	const struct function_list *functions;
	const struct measure *measure; /* a trace has only CPU time */
	struct stack_tree stacks; /* a frame's function is a position in the list */
	ARRAY(struct context) contexts;
	bool is_sampled, has_times, is_cut;
};

void context_tree_from_traces(struct context_tree *tree, const struct traces *traces);

/* The stacks are already those of the range of time.  Time without stacks has one frame. */
void context_tree_from_stacks(struct context_tree *tree, const struct costs *costs,
			      struct function_list *functions, uint64_t most_depth);

/* Lists the functions of a context, the innermost first, and returns their number. */
size_t context_path(const struct context_tree *tree, uint32_t number, uint32_t *functions);

void context_tree_fini(struct context_tree *tree);

#endif
