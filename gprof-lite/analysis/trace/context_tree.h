/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The calling-context tree: a node for each chain of callers, from a trace or from samples. */
#ifndef ANALYSIS_TRACE_CONTEXT_TREE_H
#define ANALYSIS_TRACE_CONTEXT_TREE_H

#include "analysis/trace/replay.h"

/* Beyond this many, a new context counts as its caller's own time. */
enum { MOST_CONTEXTS = 500 * 1000 };

struct context {
	uint32_t parent, function;
	uint32_t first_child, next_sibling; /* the most time first; 0 for none */
	uint64_t calls;
	struct spent self, total;
};

/* The first context is the root, and stands for no function.  Parents come first. */
struct context_tree {
	const struct function_list *functions;
	ARRAY(struct context) contexts;
	struct counter index;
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
