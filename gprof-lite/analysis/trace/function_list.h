/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The functions of the views of a trace or of a tree, named as in the other reports. */
#ifndef ANALYSIS_TRACE_FUNCTION_LIST_H
#define ANALYSIS_TRACE_FUNCTION_LIST_H

#include "analysis/graph/graph.h"
#include "base/strings.h"
#include "model/choices.h"

/* Stands for the callers of a sampled stack that does not reach its start. */
#define STACK_CUT_NAME "<stack cut>"

struct view_function {
	char *name;
	const struct node *node; /* NULL if the graph does not have it */
	const char *symbol, *path; /* or NULL */
	uint32_t line;
	uint32_t module; /* NO_MODULE for a call of libc, and for code in none */
	bool is_libc, is_hidden;
	bool is_root; /* a view starts at its calls */
};

/* It owns the names. */
struct view_functions {
	struct view_function *items;
	size_t length, capacity;
	const struct graph *graph;
	const struct patterns *roots;
	struct symspec *specs;
	bool *has_match;
	bool has_hidden;
	struct counter index;
	struct strings plain_names;
};

/* With no roots every function is one.  Both must outlive the list. */
void view_functions_init(struct view_functions *functions, const struct graph *graph,
			 const struct patterns *roots);
void view_functions_fini(struct view_functions *functions);

/* These return its position, and add it if it is new. */
uint32_t view_function_of_symbol(struct view_functions *functions, uint32_t symbol);
uint32_t view_function_of_node(struct view_functions *functions, const struct node *node);
uint32_t view_function_of_libc(struct view_functions *functions, const char *name);
uint32_t view_function_of_placeholder(struct view_functions *functions, const char *name);

/* Fails if a root names none of those that have been added. */
struct error *view_functions_check(const struct view_functions *functions);

#endif
