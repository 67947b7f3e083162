/* SPDX-License-Identifier: MIT */
/* Which modules and functions are to be patched.  The last pattern that matches decides. */
#ifndef GMON_RUN_BASE_PATCH_RULES_H
#define GMON_RUN_BASE_PATCH_RULES_H

#include "base/memory.h"
#include "base/text.h"
#include "common/format/uncounted.h"
#include "common/settings/name_filter.h"

/* All zero is empty. */
struct patch_rules {
	struct patch_rule {
		struct gmon_name_filter names;
		bool includes;
		_Atomic gmon_matches *matched; /* the names that have matched, in any process */
	} * items;
	size_t length, capacity;
};

/* The list has commas.  Returns NULL, or what is wrong with it. */
const char *patch_rules_add(struct patch_rules *rules, const char *list, bool includes);

/* Lets forked processes record matches.  Call it after the last rule is added, before any match. */
void patch_rules_share(struct patch_rules *rules);

/* Prints a warning for each name that has matched nothing of this kind. */
void patch_rules_warn_of_unmatched(const struct patch_rules *rules, const char *kind);

/*
 * Whether the soname is that of libc, the loader or the runtime, which the hooks themselves need.
 */
bool patch_rules_forbid_module(const char *name);

/*
 * Returns why a module is left out, or no reason.  Unless a rule says otherwise, only the libraries
 * of the system are.
 */
enum gmon_reason patch_rules_check_module(const struct patch_rules *rules, const char *path,
					  bool is_executable);

/* Call it for each name of a function.  The position, at first 0, moves past the last match. */
void patch_rules_match_function(const struct patch_rules *rules, const char *symbol,
				size_t *position);

/* A function without a match is admitted, unless the first rule is one that includes. */
bool patch_rules_admit_function(const struct patch_rules *rules, size_t position);

#endif
