/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notes on what the records cover, and on what they lack. */
#ifndef DIAGNOSTICS_DIAGNOSE_RUNS_H
#define DIAGNOSTICS_DIAGNOSE_RUNS_H

#include "base/notes.h"
#include "query/costs.h"

/* Tells of processes that did not finish, and of records that are damaged. */
void diagnose_endings(const struct profile *profile, struct notes *notes);

/* Tells of processes that have only times, if others have counts. */
void diagnose_uncounted_runs(const struct profile *profile, struct notes *notes);

/* Tells how much CPU time and wall time the runs took, and how much of it the samples saw. */
void diagnose_coverage(const struct selection *selection, struct notes *notes);

void diagnose_stacks(const struct costs *costs, struct notes *notes);

#endif
