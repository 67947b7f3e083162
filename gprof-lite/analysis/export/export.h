/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What the formats of other tools are written from.  Such a file is read without the terminal that
 * it was made on, so each export also says which counts are missing.
 */
#ifndef ANALYSIS_EXPORT_EXPORT_H
#define ANALYSIS_EXPORT_EXPORT_H

#include "analysis/graph/code_totals.h"
#include "analysis/graph/pruning.h"
#include "analysis/tree/context_tree.h"
#include "diagnostics/missing_counts.h"

/* A module or a function whose calls the record says that it lacks. */
struct omission {
	const char *module;
	char *function; /* NULL for the whole module */
	const char *reason;
};

struct exported_line {
	const struct node *node;
	const struct code_total *figures;
};

/* All zero is empty. */
struct graph_export {
	const struct graph *graph;
	struct missing_counts missing;
	bool was_patched; /* by gmon-run, which gives a reason for each function that it left out */
	ARRAY(struct omission) omissions; /* also of code that no sample saw */
	struct code_totals line_totals;
	ARRAY(struct exported_line) lines; /* the heaviest first */
	struct pruned_graph pruned; /* only for a picture, whose analysis fills it in */
};

void graph_export_init(struct graph_export *export, const struct graph *graph, bool with_lines);
void graph_export_fini(struct graph_export *export);

/* A stack with its cost, or the counted calls between two functions as a short stack. */
struct exported_sample {
	uint32_t stack;
	uint64_t calls;
	double value;
};

/* All zero is empty. */
struct stack_export {
	const struct function_list *functions;
	const struct measure *measure;
	const char *program;
	uint32_t rate; /* the fewest samples a second, or 0 */
	struct missing_counts missing;
	bool has_calls;
	/*
	 * A place is all the lines that one instruction is on.  In this tree, a frame's function is
	 * a position in the list, and its parent is the line that it is inlined into, if any.
	 */
	struct stack_tree places;
	struct stack_tree stacks; /* a frame's function is a place */
	ARRAY(struct exported_sample) samples;
};

/*
 * The tree is by line, and the list is its own.  Counts have no stacks or times, so a narrowed tree
 * goes without them.
 */
void stack_export_init(struct stack_export *export, const struct context_tree *tree,
		       struct function_list *functions, bool with_calls);
void stack_export_fini(struct stack_export *export);

#endif
