/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How two profiles differ, by function or by line, and which differences are more than noise. */
#ifndef ANALYSIS_COMPARE_COMPARISON_H
#define ANALYSIS_COMPARE_COMPARISON_H

#include "analysis/compare/change.h"
#include "base/notes.h"

/* It keeps pointers into both graphs. */
struct comparison {
	const char *paths[SIDES];
	size_t run_counts[SIDES];
	const struct measure *measure;
	struct changes changes; /* by self cost: those beyond noise first, each kind by size */
	/* Those whose total is beyond noise, by size.  Of like sizes, a callee is before its
	 * caller. */
	ARRAY(const struct change *) changed_totals;
	struct change whole; /* without the profiler's time, and calls that one side lacks */
	bool has_totals; /* both sides have stacks */
	bool knows_spread; /* between runs, which is then part of the noise */
	struct strings names;
};

enum change_kind { CHANGE_OF_COST, CHANGE_OF_CALLS };

void comparison_init(struct comparison *comparison, const struct compared sides[SIDES],
		     struct notes *notes);
void comparison_fini(struct comparison *comparison);

/*
 * The whole, or else the function, whose self cost or calls have grown by more than that share of
 * the old whole; or NULL.
 */
const struct change *comparison_find_regression(const struct comparison *comparison,
						enum change_kind kind, double percent);

/* The figure is one of the change's.  Returns "faster", "slower" or "noise"; or NULL for none. */
const char *change_verdict(const struct change *change, const struct figure *figure);

#endif
