/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Lists the records in directories, reading only the head of each. */
#ifndef INPUT_CATALOG_H
#define INPUT_CATALOG_H

#include "base/counter.h"
#include "base/notes.h"
#include "base/strings.h"
#include "model/process.h"

/* All zero is empty.  It owns the records, each of one process without contents. */
struct catalog {
	struct records records;
	struct strings names;
	struct counter directories, positions; /* the latter by profile id */
};

/* The directory is "" or ends in a slash.  It is read only once, and damaged records get a note. */
void catalog_add(struct catalog *catalog, const char *directory, struct notes *notes);

/* The same for the directory in which gmon-run --summary leaves its files. */
void catalog_add_usual_run(struct catalog *catalog, struct notes *notes);

/* The record that was written with the gmon.out that has this id, or NULL. */
const struct record *catalog_find(struct catalog *catalog, uint64_t profile_id);

void catalog_fini(struct catalog *catalog);

#endif
