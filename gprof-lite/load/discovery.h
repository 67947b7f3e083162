/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the files that the command line leaves unnamed. */
#ifndef LOAD_DISCOVERY_H
#define LOAD_DISCOVERY_H

#include "base/notes.h"
#include "input/catalog.h"
#include "load/settings.h"

/*
 * Lists the files of the newest run of the object in the current directory, or
 * else gmon.out.  The paths last as long as the catalog.
 */
void discover_run(struct string_list *paths, struct catalog *catalog, const struct object *object,
		  struct notes *notes);

/* The whole record that belongs to a gmon.out, for the caller to free; or NULL. */
struct record *discover_record(struct catalog *catalog, const struct classic_file *file,
			       struct notes *notes);

#endif
