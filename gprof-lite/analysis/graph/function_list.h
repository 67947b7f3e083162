/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The functions that a trace, a tree or the page refers to, each by its position in one list.  They
 * are named as in the call graph.  The list also holds what has no symbol, such as a call of libc.
 */
#ifndef ANALYSIS_GRAPH_FUNCTION_LIST_H
#define ANALYSIS_GRAPH_FUNCTION_LIST_H

#include "analysis/graph/graph.h"
#include "base/strings.h"
#include "query/selection.h"

/* Stands for the callers of a sampled stack that does not reach its start. */
#define STACK_CUT_NAME "<stack cut>"

struct shown_function {
	char *name;
	const struct node *node; /* NULL if the graph does not have it */
	const char *symbol, *path; /* or NULL */
	uint32_t line;
	uint32_t whole; /* its own position, or for a line that of the whole function */
	uint32_t module; /* NO_MODULE for a call of libc, and for code in none */
	bool is_libc, is_inlined, is_hidden;
	bool is_root; /* --function names it, or there is no --function */
};

/*
 * The list owns the names.  The specs are the parsed roots, and has_match tells which were found.
 */
struct function_list {
	struct shown_function *items;
	size_t length, capacity;
	const struct graph *graph;
	const struct string_list *roots;
	struct symspec *specs;
	bool *has_match;
	bool has_hidden;
	struct counter index;
	struct strings plain_names;
	ARRAY(char *) node_names; /* if there are any, they take the place of the graph's own */
};

/* The roots are the patterns of --function.  They and the graph must outlive the list. */
void function_list_init(struct function_list *functions, const struct graph *graph,
			const struct string_list *roots);
void function_list_fini(struct function_list *functions);

/* These return the function's position, and add it if it is new. */
uint32_t function_list_add_symbol(struct function_list *functions, uint32_t symbol);
uint32_t function_list_add_node(struct function_list *functions, const struct node *node);
uint32_t function_list_add_libc(struct function_list *functions, const char *name);
uint32_t function_list_add_placeholder(struct function_list *functions, const char *name);

/*
 * The frame's function.  If the graph is by line, each line that the address can be on has its own
 * position.  If not, an inlined function has one for each line that calls it.
 */
uint32_t function_list_add_frame(struct function_list *functions, const struct frame *frame,
				 uint64_t address);

/*
 * If the graph has short names, shortens those that it lacks.  Its own names may then need more to
 * stay apart.  Call it once, after adding such functions and before adding any line.
 */
void function_list_shorten(struct function_list *functions);

/* Fails if a root names none of those that have been added. */
struct error *function_list_check(const struct function_list *functions);

#endif
