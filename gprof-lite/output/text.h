/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text reports, in the layout of GNU gprof, which scripts depend on. */
#ifndef OUTPUT_TEXT_H
#define OUTPUT_TEXT_H

#include <stdio.h>

#include "analysis/graph.h"

struct text_style {
	bool brief; /* without the explanations */
};

void flat_write(FILE *out, const struct graph *graph,
		const struct text_style *style);
void call_graph_write(FILE *out, const struct graph *graph,
		      const struct text_style *style);
void index_write(FILE *out, const struct graph *graph);

static inline double percent_of(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

#endif
