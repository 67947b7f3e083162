/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the line counts that gcov --json-format writes, compressed or not. */
#ifndef INPUT_GCOV_H
#define INPUT_GCOV_H

#include "base/error.h"
#include "base/memory.h"
#include "base/strings.h"

struct line_count {
	const char *path;
	uint32_t line;
	uint64_t count;
	bool is_negative; /* as when threads race for its counters; then the count is 0 */
};

/* All zero is empty.  A line may be listed more than once, and then its counts add up. */
struct line_counts {
	struct line_count *items;
	size_t length, capacity;
	struct strings paths;
	bool was_read; /* even if no file had a line */
};

struct error *line_counts_read(struct line_counts *counts, const char *path);
void line_counts_fini(struct line_counts *counts);

#endif
