/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What one screen has room to say of a profile: the few functions and lines to look at first. */
#ifndef ANALYSIS_SUMMARY_SUMMARY_H
#define ANALYSIS_SUMMARY_SUMMARY_H

#include "analysis/graph/graph.h"
#include "analysis/summary/hot_path.h"
#include "diagnostics/run_times.h"

/* Its figures are those of all the processes that ran it. */
struct summary_program {
	const char *name;
	size_t processes;
	double value;
};

struct summary_function {
	const struct node *node;
	double error; /* the true self cost is within so much of the node's, 19 times in 20 */
};

struct summary_line {
	struct source_place place;
	double self;
	char *text; /* NULL if its file is not at hand */
	char *callee; /* the folded function that has most of its self cost, or NULL */
	double in_callee;
};

struct summary_command {
	char *text; /* for a shell */
	const char *purpose;
};

/* All zero is empty.  Each list has its heaviest item first, and only those worth a look. */
struct summary {
	const struct graph *graph;
	const struct measure *measure;
	const char *name; /* of the program, or of the first of several */
	struct run_times times;
	double total, profiler; /* the former is without the latter */
	bool is_own_code;
	bool is_selection; /* the figures are of a part of the run, though its times are not */
	ARRAY(struct summary_program) programs;
	ARRAY(struct summary_function) functions;
	struct hot_path path;
	ARRAY(struct summary_line) lines;
	ARRAY(struct summary_command) commands; /* whoever knows the command line adds these */
};

/* The directories are as for source_search.  The graph must outlive the summary. */
void summary_init(struct summary *summary, const struct graph *graph, const char *directories,
		  struct notes *notes);
void summary_fini(struct summary *summary);

/* For the caller to free.  It leaves out all that the place of the function tells, if that is
 * known. */
char *summary_name(const struct summary *summary, const struct node *node);

#endif
