/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Turns the sum back into one profile that GNU gprof can read: with one rate,
 * and with histograms of one scale that do not overlap.
 */
#ifndef ANALYSIS_CLASSIC_SUM_FILE_H
#define ANALYSIS_CLASSIC_SUM_FILE_H

#include "load/classic_sum.h"
#include "query/filter.h"

/* The profile is empty but for its path, and is the caller's to finish. */
struct error *sum_file_make(const struct classic_sum *sum, const struct filter *filter,
			    struct classic_file *file);

#endif
