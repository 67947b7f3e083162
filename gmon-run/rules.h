/* SPDX-License-Identifier: MIT */
/* Which modules and functions are to be patched.  The last pattern that matches decides. */
#ifndef GMON_RUN_RULES_H
#define GMON_RUN_RULES_H

#include "support.h"
#include "trace/choice.h"

/* All zero is empty. */
struct rules {
	struct rule {
		struct gmon_choice names;
		bool includes;
	} * items;
	size_t length, capacity;
};

/* The list has commas.  Returns NULL, or what is wrong with it. */
const char *rules_add(struct rules *rules, const char *list, bool includes);

/* Unless a rule says otherwise, the program and the libraries that are not the system's. */
bool rules_admit_module(const struct rules *rules, const char *path, bool is_executable);

/* For each of a function's names in turn: moves the position, from 0, past the last that matches.
 */
void rules_match_function(const struct rules *rules, const char *symbol, size_t *position);

/* Without a match it is admitted, unless the first rule is one that includes. */
bool rules_admit_function(const struct rules *rules, size_t position);

#endif
