/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Turns the sum back into one profile that GNU gprof can read: with one rate,
 * and with histograms of one scale that do not overlap.
 */
#ifndef ANALYSIS_CLASSIC_FLATTEN_H
#define ANALYSIS_CLASSIC_FLATTEN_H

#include "model/selection.h"
#include "model/sum.h"

/* The profile is empty but for its path, and is the caller's to finish. */
struct error *flatten_sum(const struct sum *sum, const struct selection *selection,
			  struct profile *profile);

#endif
