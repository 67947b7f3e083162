/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds which line of one build is which of the other.  That goes by the source where both versions
 * are at hand, and else by the code, since the old source has usually been edited into the new.
 */
#ifndef ANALYSIS_COMPARE_MOVED_LINES_H
#define ANALYSIS_COMPARE_MOVED_LINES_H

#include "analysis/compare/change.h"
#include "analysis/compare/function_lines.h"

/* All zero is empty.  Functions are given by the names of their symbols. */
struct moved_lines {
	struct counter wanted;
	struct function_lines functions[SIDES];
};

void moved_lines_want(struct moved_lines *lines, const char *function);

/* Aligns the lines of all wanted functions. */
void moved_lines_follow(struct moved_lines *lines, const struct compared sides[SIDES],
			struct inlined_names *inlined);

/* Returns the number that a line of that side has on the other, or 0 if that is not known. */
uint32_t moved_lines_find(struct moved_lines *lines, enum side side, const char *function,
			  struct source_place place);

void moved_lines_fini(struct moved_lines *lines);

#endif
