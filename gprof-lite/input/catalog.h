/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The records that lie in directories, as far as their starts describe them. */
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

/* The directory is "" or ends in a slash.  Repeats do nothing.  Notes damaged records. */
void catalog_add(struct catalog *catalog, const char *directory, struct notes *notes);

/* The record that was written with the gmon.out that has this id, or NULL. */
const struct record *catalog_find(struct catalog *catalog, uint64_t profile_id);

void catalog_fini(struct catalog *catalog);

#endif
