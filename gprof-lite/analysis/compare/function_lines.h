/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The lines of chosen functions, with what one build's code tells of each. */
#ifndef ANALYSIS_COMPARE_FUNCTION_LINES_H
#define ANALYSIS_COMPARE_FUNCTION_LINES_H

#include "analysis/compare/inlined_names.h"
#include "analysis/compare/line_alignment.h"

/* The lines that one function has in one file, from all its copies, inlined or not. */
struct function_in_file {
	struct counter_key key;
	const char
		*path; /* NULL if files of one name in several directories have such a function */
	double built; /* when its module was, in seconds since 1970 */
	bool is_defined_here;
	ARRAY(struct code_line) lines; /* in order */
};

/* All zero is empty. */
struct function_lines {
	struct function_in_file *items;
	size_t length, capacity;
	struct counter index;
};

/* What stays of a function's symbol from one build to the next, as a hash. */
uint64_t function_identity(const char *symbol_name);

/* The functions are a set of those identities. */
void function_lines_read(struct function_lines *all, const struct locator *locator,
			 const struct counter *functions, struct inlined_names *inlined);
void function_lines_fini(struct function_lines *all);

/* A key that is the same in both builds, even if they are from different directories. */
struct counter_key function_lines_key(const char *symbol_name, const char *path);

/* Returns NULL if the build has no such lines. */
struct function_in_file *function_lines_find(struct function_lines *all, struct counter_key key);

#endif
