/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Everything that the HTML report shows. */
#ifndef ANALYSIS_PAGE_PAGE_H
#define ANALYSIS_PAGE_PAGE_H

#include "analysis/compare/comparison.h"
#include "analysis/graph/pruning.h"
#include "analysis/page/page_data.h"
#include "analysis/source/annotation.h"

/* It keeps pointers to the first group of members, which the caller sets before page_init. */
struct page {
	struct function_list *functions; /* starts with the graph's functions, in their order */
	const struct thread_list *threads;
	const struct traces *traces;
	const struct annotation *annotation; /* NULL for a page without source */
	const struct comparison *comparison; /* or NULL */
	size_t most_calls; /* of the trace, as --top asks; or 0 */

	const struct graph *graph;
	struct pruned_graph pruned;
	struct timeline_budget budget;
	struct page_data data;
	ARRAY(int32_t) function_files; /* by function: a position in the annotation, or -1 */
	ARRAY(char *) short_names; /* by function, for places with little room; empty if the same */
};

void page_init(struct page *page);
void page_fini(struct page *page);

/* Makes the samples and calls anew, aiming at that share of their size.  Fails at the smallest. */
bool page_shrink(struct page *page, double share);

/* Tells of all that the page has no room for. */
void page_diagnose(const struct page *page, struct notes *notes);

#endif
