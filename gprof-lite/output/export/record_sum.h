/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Writes all the processes of some records as one record, which loses nothing. */
#ifndef OUTPUT_EXPORT_RECORD_SUM_H
#define OUTPUT_EXPORT_RECORD_SUM_H

#include "load/record_match.h"
#include "output/printer.h"

void record_sum_write(struct printer *out, const struct profile *profile, uint64_t profile_id);

#endif
