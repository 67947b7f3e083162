/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Turns a sum back into one classic file that GNU gprof can read: it has one rate, and histograms
 * of one scale that do not overlap.
 */
#ifndef ANALYSIS_CLASSIC_SUM_FILE_H
#define ANALYSIS_CLASSIC_SUM_FILE_H

#include "load/classic_sum.h"
#include "query/filter.h"

/* The file is empty at first but for its path, and is the caller's to finish. */
struct error *sum_file_make(const struct classic_sum *sum, const struct filter *filter,
			    struct classic_file *file);

#endif
