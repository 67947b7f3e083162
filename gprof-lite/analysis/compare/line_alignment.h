/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Pairs the lines of two versions of one function.  A line in doubt gets no partner. */
#ifndef ANALYSIS_COMPARE_LINE_ALIGNMENT_H
#define ANALYSIS_COMPARE_LINE_ALIGNMENT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A line that has code.  The last three fields are hashes and a size, of which 0 says nothing. */
struct code_line {
	uint32_t number;
	struct code_line *partner; /* the result, or NULL */
	uint64_t meaning; /* its text, or else the functions that it calls and inlines */
	uint64_t bytes, size; /* its machine code, where there is no text */
};

/* In order of their numbers. */
struct line_span {
	struct code_line *items;
	size_t length;
};

/* If the lines are bounded, the first and the last are those of the function's definition. */
void lines_align(struct line_span old, struct line_span new, bool is_bounded);

#endif
