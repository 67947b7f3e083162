/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reading and checking histograms, which all formats store alike. */
#ifndef INPUT_HISTOGRAM_H
#define INPUT_HISTOGRAM_H

#include "input/cursor.h"

/* Checks the fields of a histogram with no bins yet, and adds it with its bins.
 */
struct error *histogram_read(struct cursor *cursor, struct profile *profile,
			     struct histogram fields);

/* Sorts them by address.  Two must have the same range or be disjoint. */
struct error *histograms_check_overlap(struct profile *profile);

#endif
