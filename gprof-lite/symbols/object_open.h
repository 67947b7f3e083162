/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Opens an executable or a library with libbfd, and reads its sections and symbols. */
#ifndef SYMBOLS_OBJECT_OPEN_H
#define SYMBOLS_OBJECT_OPEN_H

#include "symbols/object.h"

/*
 * Looks for a separate debug file under the directories, and in the usual
 * places. The object is all zero, and is the caller's to finish whatever the
 * result.
 */
struct error *object_open(struct object *object, const char *path,
			  const struct string_list *debug_directories);
void object_fini(struct object *object);

/*
 * Opens a server's copy of the file that was at the path, if there are servers to ask.  The object
 * borrows that path.  It is all zero at first, and after a failure.
 */
bool object_fetch(struct object *object, const char *path, const uint8_t *build_id,
		  size_t build_id_size, struct notes *notes);

/*
 * Fetches the debug file that an object lacks, if there are servers to ask, and reads the symbols
 * again.  The name is for messages.
 */
void object_ask_for_debug_file(struct object *object, const char *name, struct notes *notes);

#endif
