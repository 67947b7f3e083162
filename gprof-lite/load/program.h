/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the file of the program: by its name, or from the records that it wrote. */
#ifndef LOAD_PROGRAM_H
#define LOAD_PROGRAM_H

#include "load/discovery.h"

/* A name without a slash that is no file here is looked for in PATH.  For the caller to free. */
char *program_by_name(const char *name);

/*
 * Finds the program with the most CPU time among those that wrote the profiles, and still exist.
 * Whether that is still the same build is for the caller to check.  The path is for it to free.
 */
struct error *program_of_profiles(char **path, const struct string_list *profiles,
				  const struct load_settings *settings,
				  struct discovery *discovery);

/* Whether one of the profiles is from a run of the script's interpreter under gmon-run. */
bool profiles_are_of_script(const struct string_list *profiles, const char *script,
			    struct discovery *discovery);

#endif
