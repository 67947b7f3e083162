/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The note that times are unreliable, for samples that were not a fair choice of moments. */
#ifndef DIAGNOSTICS_DIAGNOSE_SAMPLING_H
#define DIAGNOSTICS_DIAGNOSE_SAMPLING_H

#include "base/notes.h"
#include "load/record_match.h"

void diagnose_sampling(const struct profile *profile, struct notes *notes);

#endif
