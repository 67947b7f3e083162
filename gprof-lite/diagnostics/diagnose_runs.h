/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Notes on what the records cover, and on what they lack. */
#ifndef DIAGNOSTICS_DIAGNOSE_RUNS_H
#define DIAGNOSTICS_DIAGNOSE_RUNS_H

#include "base/notes.h"
#include "query/costs.h"

/* Those that did not finish, or are damaged. */
void diagnose_endings(const struct profile *profile, struct notes *notes);

/* Those that have only times, beside others that have counts. */
void diagnose_uncounted_runs(const struct profile *profile, struct notes *notes);

/* Their CPU time, wall time and samples. */
void diagnose_coverage(const struct selection *selection, struct notes *notes);

void diagnose_stacks(const struct costs *costs, struct notes *notes);

#endif
