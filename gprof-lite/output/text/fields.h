/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pieces that several text reports have. */
#ifndef OUTPUT_TEXT_FIELDS_H
#define OUTPUT_TEXT_FIELDS_H

#include "analysis/graph/graph.h"
#include "output/text/text.h"

/* One of the text reports of a graph, while it is printed. */
struct graph_text {
	struct printer *out;
	const struct graph *graph;
	const struct style *style;
};

/* A value of the graph's measure, in the unit that reports print. */
static inline double in_units(const struct graph_text *text, double value)
{
	return measure_in_units(&text->graph->sampling->measure, value);
}

void write_path(const struct graph_text *text, const char *path);

/* With the place's position, if names are to have one. */
void write_name(const struct graph_text *text, const char *name, const struct location *location);
void write_row_name(const struct graph_text *text, const struct row *row);

/* [n], or (n) if the entry is left out. */
void write_entry_number(struct printer *out, const struct node *node);
int entry_number_width(const struct node *node);

/* What follows a name in the call graph: its cycle and its entry. */
void write_references(struct printer *out, const struct node *node);

void write_granularity(const struct graph_text *text, double total, const char *without_time);

#endif
