/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What the formats of other tools are written from.  Such a file is read without the terminal that
 * it was made on, so each export also says which counts are missing.
 */
#ifndef ANALYSIS_EXPORT_EXPORT_H
#define ANALYSIS_EXPORT_EXPORT_H

#include "analysis/graph/pruning.h"
#include "analysis/tree/context_tree.h"
#include "diagnostics/missing_counts.h"

/* A module or a function whose calls the record says that it lacks. */
struct omission {
	const char *module;
	char *function; /* NULL for the whole module */
	const char *reason;
};

/* One line of a function, or the code that is inlined in it from one other function. */
struct exported_part {
	const struct node *node;
	char *name; /* as in the tree */
	const char *path; /* NULL unless the graph is by line */
	uint32_t line;
	double self;
	bool is_rest; /* it is what no line or inlined function accounts for */
};

/* All zero is empty. */
struct graph_export {
	const struct graph *graph;
	struct missing_counts missing;
	bool was_patched; /* by gmon-run, which gives a reason for each function that it left out */
	ARRAY(struct omission) omissions; /* also of code that no sample saw */
	ARRAY(struct exported_part) parts; /* with -l or --inlines; the heaviest first */
	struct pruned_graph pruned; /* only for a picture, whose analysis fills it in */
};

void graph_export_init(struct graph_export *export, const struct graph *graph);
void graph_export_fini(struct graph_export *export);

/* The counted calls between two functions, as a short stack. */
struct exported_call {
	uint32_t path[2]; /* the callee, and its caller if that is known and shown */
	size_t depth;
	uint64_t count;
};

/* All zero is empty. */
struct stack_export {
	const struct context_tree *tree;
	const char *program;
	uint32_t rate; /* the fewest samples a second, or 0 */
	struct missing_counts missing;
	ARRAY(struct exported_call) calls;
};

/* The list is the tree's.  Counts have no stacks or times, so a narrowed tree goes without them. */
void stack_export_init(struct stack_export *export, const struct context_tree *tree,
		       struct function_list *functions, bool with_calls);
void stack_export_fini(struct stack_export *export);

#endif
