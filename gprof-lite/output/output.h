/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What every writer is given.  A writer prints the result of one analysis, which it can neither
 * change nor look behind.  cli/report_table.c says which analysis goes with which writer.
 */
#ifndef OUTPUT_OUTPUT_H
#define OUTPUT_OUTPUT_H

#include <math.h>

#include "base/notes.h"
#include "output/printer.h"

/* The options that change how a result is printed, and no figure in it. */
struct style {
	bool brief; /* without the explanations */
	bool traditional; /* the layout of BSD */
	bool whole_paths;
	bool lists_repeats; /* the nesting does not fold calls that repeat */
	uint64_t top; /* the most rows; 0 for the report's default */
	uint64_t index_width;
	uint64_t top_lines; /* in the tables after annotated source */
	uint64_t least_count; /* that annotated source shows as a number */
	uint64_t debug_bits;
	const char *first_view; /* of the HTML report, or NULL */
};

struct output {
	struct printer *out;
	const struct style *style;
	struct notes *notes;
	bool has_page; /* an earlier text report is already in this output */
};

/* The type of a writer.  It does not check its writes: the destination does, as it is closed. */
typedef struct error *report_writer(struct output *output, const void *result);

/* Separates a text report from the one before it by a form feed, and returns the printer. */
static inline struct printer *output_new_page(struct output *output)
{
	if (output->has_page)
		print(output->out, "\f\n");
	output->has_page = true;
	return output->out;
}

static inline double percent_of(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

#endif
