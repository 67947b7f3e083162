/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the profiles that the command line leaves unnamed, or names only by their directory. */
#ifndef LOAD_DISCOVERY_H
#define LOAD_DISCOVERY_H

#include "base/notes.h"
#include "input/catalog.h"
#include "load/settings.h"

/* All zero but for the notes. */
struct discovery {
	struct notes *notes;
	struct catalog catalog; /* of the directories in which a record was looked for */
	struct strings paths;
};

void discovery_fini(struct discovery *discovery);

/*
 * Lists the files that the operands stand for.  A directory stands for the newest run in it, and so
 * does the current one if there are no operands.  Unless the object is NULL, that is the newest run
 * of the object.  The paths last as long as the discovery and the operands.
 */
struct error *discover_profiles(struct discovery *discovery, struct string_list *paths,
				const struct string_list *operands, const struct object *object);

/* Whether the operand is a directory with a run, or a profile that gmon-run has yet to write. */
bool discovery_knows(const char *operand);

/* The path of the record that belongs to a gmon.out with this id, or NULL. */
const char *discover_record_path(struct discovery *discovery, const char *path,
				 uint64_t profile_id);

/* The whole record that belongs to a gmon.out, for the caller to free; or NULL. */
struct record *discover_record(struct discovery *discovery, const struct classic_file *file);

#endif
