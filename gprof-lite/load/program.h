/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the file of the program: by its name, or from the records that it wrote. */
#ifndef LOAD_PROGRAM_H
#define LOAD_PROGRAM_H

#include "load/discovery.h"

/* A name without a slash that is no file here is looked for in PATH.  For the caller to free. */
char *program_by_name(const char *name);

/* A program whose file is gone.  The record is NULL unless the object stands in for that file. */
struct gone_program {
	struct object *object; /* all zero at first */
	struct record *record; /* from which the object borrows; for the caller to free */
};

/*
 * Finds the program with the most CPU time among those that wrote the profiles, and still exist.
 * Whether that is still the same build is for the caller to check.  The path is for it to free.
 * If none exists, a server's copy or the names in the record may stand in for the first.
 */
struct error *program_of_profiles(char **path, struct gone_program *gone,
				  const struct string_list *profiles,
				  const struct load_settings *settings,
				  struct discovery *discovery);

/* Whether one of the profiles is from a run of the script's interpreter under gmon-run. */
bool profiles_are_of_script(const struct string_list *profiles, const char *script,
			    struct discovery *discovery);

#endif
