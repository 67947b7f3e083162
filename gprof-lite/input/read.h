/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads a profile file of whatever format it turns out to have. */
#ifndef INPUT_READ_H
#define INPUT_READ_H

#include "base/notes.h"
#include "input/record_file.h"

/*
 * The file is empty at first, and is the caller's to finish whatever the result.  If the path leads
 * to a record, the file stays empty and *record is set instead.
 */
struct error *read_any_profile(struct classic_file *file, struct record **record, const char *path,
			       struct target target, enum classic_format format,
			       struct notes *notes);

struct error *read_record_file(struct record **record, const char *path, enum record_extent extent,
			       struct notes *notes);

/* Reads only the header, so the stamp never says that the content is intact. */
struct stamp stamp_of_file(const char *path);

#endif
