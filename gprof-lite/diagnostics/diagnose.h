/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Explains a profile that is empty or incomplete. */
#ifndef DIAGNOSTICS_DIAGNOSE_H
#define DIAGNOSTICS_DIAGNOSE_H

#include "base/notes.h"
#include "query/costs.h"

void diagnose_costs(const struct costs *costs, struct notes *notes);
void diagnose_missing_counts(const struct costs *costs, struct notes *notes);

#endif
