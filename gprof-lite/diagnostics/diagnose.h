/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each of these looks for one kind of reason to doubt the figures, and adds notes on it. */
#ifndef DIAGNOSTICS_DIAGNOSE_H
#define DIAGNOSTICS_DIAGNOSE_H

#include "base/notes.h"
#include "query/costs.h"

/* Tells of processes that did not finish, and of records that are damaged. */
void diagnose_endings(const struct profile *profile, struct notes *notes);

/* Tells of processes that have only times, if others have counts. */
void diagnose_uncounted_runs(const struct profile *profile, struct notes *notes);

/*
 * Tells how much CPU time and wall time the runs took, unless the report says that itself, and how
 * much of it the samples saw.
 */
void diagnose_coverage(const struct selection *selection, bool report_has_times,
		       struct notes *notes);

/* Tells of samples that were not a fair choice of moments. */
void diagnose_sampling(const struct profile *profile, struct notes *notes);

/* How much a lack of counts takes away from the reports. */
enum counts_role {
	COUNTS_UNUSED,
	COUNTS_BESIDE_TIMES, /* where a count that is not known is blank */
	COUNTS_ALONE,
};

/* These explain costs that are empty or incomplete. */
void diagnose_stacks(const struct costs *costs, struct notes *notes);
void diagnose_costs(const struct costs *costs, enum counts_role role, struct notes *notes);
void diagnose_missing_counts(const struct costs *costs, enum counts_role role, struct notes *notes);

/* Tells of code that may be the user's, though --own-code has not taken it for that. */
void diagnose_own_code(const struct costs *costs, struct notes *notes);

#endif
