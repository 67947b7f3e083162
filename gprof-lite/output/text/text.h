/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text reports, in the layout of GNU gprof, which scripts depend on. */
#ifndef OUTPUT_TEXT_TEXT_H
#define OUTPUT_TEXT_TEXT_H

#include "analysis/classic/link_order.h"
#include "analysis/compare/comparison.h"
#include "analysis/graph/graph.h"
#include "analysis/graph/totals.h"
#include "analysis/source/annotation.h"
#include "analysis/source/executions.h"
#include "base/notes.h"
#include "output/printer.h"

struct text_style {
	bool brief; /* without the explanations */
	bool traditional; /* the layout of BSD */
	bool whole_paths;
	uint64_t index_width;
	uint64_t top_lines; /* in a listing's tables */
	uint64_t least_count; /* that a listing shows as a number */
};

/* What -i says about a file. */
struct file_info {
	const char *path;
	uint32_t version;
	size_t histograms, arcs, block_records;
	const struct recording *recording; /* if it is one; the rest is then unused */
};

enum debug_bits { DEBUG_SYMBOLS = 1, DEBUG_SAMPLES = 2, DEBUG_ARCS = 4 };

void flat_write(struct printer *out, const struct graph *graph, const struct text_style *style);
void prof_write(struct printer *out, const struct graph *graph, const struct text_style *style);
void call_graph_write(struct printer *out, const struct graph *graph,
		      const struct text_style *style);
void index_write(struct printer *out, const struct graph *graph, const struct text_style *style);
void modules_write(struct printer *out, const struct module_totals *totals,
		   const struct text_style *style);
void threads_write(struct printer *out, const struct thread_totals *totals,
		   const struct text_style *style);
void comparison_write(struct printer *out, const struct comparison *comparison, size_t top,
		      const struct text_style *style);
void thread_heading_write(struct printer *out, struct run_thread thread);
void counts_write(struct printer *out, const struct executions *executions);
void link_order_write(struct printer *out, const struct link_order *order);
void file_info_write(struct printer *out, const struct file_info *info);
void debug_write(struct printer *out, const struct sum *sum, uint64_t bits);

/* Writes a note instead if the source cannot be read. */
void annotated_file_write(struct printer *out, const struct annotation *annotation,
			  const struct annotated_file *file, const struct text_style *style,
			  struct notes *notes);

#endif
