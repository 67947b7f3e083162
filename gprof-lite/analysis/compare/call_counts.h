/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Decides what it means that only one profile has calls of a function: none, or none counted. */
#ifndef ANALYSIS_COMPARE_CALL_COUNTS_H
#define ANALYSIS_COMPARE_CALL_COUNTS_H

#include "analysis/compare/change.h"
#include "base/notes.h"

/* Finds which missing counts are 0, and adds up the functions that have a count on both sides. */
void call_counts_settle(struct changes *changes, struct change *whole,
			const struct compared sides[SIDES], struct notes *notes);

#endif
