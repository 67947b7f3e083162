/* SPDX-License-Identifier: MIT */
/* Which modules and functions are to be patched.  The last pattern that matches decides. */
#ifndef GMON_RUN_RULES_H
#define GMON_RUN_RULES_H

#include "common/format/uncounted.h"
#include "common/settings/name_filter.h"
#include "support.h"

/* All zero is empty. */
struct rules {
	struct rule {
		struct gmon_name_filter names;
		bool includes;
		_Atomic gmon_matches *matched; /* the names that have so far, in any process */
	} * items;
	size_t length, capacity;
};

/* The list has commas.  Returns NULL, or what is wrong with it. */
const char *rules_add(struct rules *rules, const char *list, bool includes);

/* After the last rule is added, and before any is tried or a process is forked to do so. */
void rules_share(struct rules *rules);

/* A line on standard error for each name that has matched nothing of this kind. */
void rules_warn_of_unmatched(const struct rules *rules, const char *kind);

/* By its soname: libc, the loader and the runtime, which the hooks themselves need. */
bool rules_forbid_module(const char *name);

/*
 * Returns why it is left out, or no reason.  Unless a rule says otherwise, only the libraries of
 * the system are.
 */
enum gmon_reason rules_judge_module(const struct rules *rules, const char *path,
				    bool is_executable);

/* For each of a function's names: moves the position, from 0, past the last rule that matches. */
void rules_match_function(const struct rules *rules, const char *symbol, size_t *position);

/* Without a match it is admitted, unless the first rule is one that includes. */
bool rules_admit_function(const struct rules *rules, size_t position);

#endif
