/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the debug information of an object with libbfd. */
#ifndef SYMBOLS_OBJECT_DEBUG_H
#define SYMBOLS_OBJECT_DEBUG_H

#include "symbols/object.h"

/* Opens the separate debug file, if there is one. */
void object_find_debug_file(struct object *object, const struct string_list *directories);

/* Takes this one instead, if it has the object's build id.  The symbols must be read again. */
bool object_use_debug_file(struct object *object, const char *path);

/* The bytes of a section of any file, decompressed, for the caller to free; or NULL. */
void *object_read_section(const char *path, const char *name, size_t *size);

/* Strings belong to libbfd, and last until the next call. */
struct position {
	const char *path;
	const char *inlined; /* the function, if it is inlined here */
	uint32_t line;
};

/* Slow; for the files that libdw cannot read.  The line is 0 if not known. */
struct position object_find_position(const struct object *object, uint64_t address);

#endif
