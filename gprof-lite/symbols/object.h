/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An executable file, as libbfd sees it.  The only module that uses libbfd. */
#ifndef SYMBOLS_OBJECT_H
#define SYMBOLS_OBJECT_H

#include "base/error.h"
#include "input/profile.h"

struct section {
	const char *name;
	uint64_t low, high;
	bool is_code;
	struct bfd_section *handle;
};

/* An entry of the symbol table that names code, or that is undefined. */
struct raw_symbol {
	const char *name;
	uint64_t address;
	uint64_t size; /* 0 if not known */
	uint32_t position; /* in the file's table */
	bool is_global, is_function;
};

/* Strings belong to libbfd, and last as long as the object. */
struct object {
	const char *path;
	int64_t modified; /* seconds since 1970 */
	struct target target;
	bool is_x86;
	uint64_t image_start; /* the link-time address of the file's first byte
			       */
	uint16_t build_tag;
	ARRAY(struct section) sections; /* loaded and read-only, by address */
	ARRAY(struct raw_symbol) defined, undefined;
	struct bfd *file;
	struct bfd_symbol **table;
};

/* The object is all zero, and is the caller's to finish whatever the result. */
struct error *object_open(struct object *object, const char *path);
void object_fini(struct object *object);

/* The code section that has any of the addresses from low up to high, or NULL.
 */
const struct section *object_find_code(const struct object *object,
				       uint64_t low, uint64_t high);

/* Fails unless all the bytes are in one code section. */
bool object_read_code(const struct object *object, uint64_t address,
		      uint8_t *bytes, size_t size);

/* The path that debug information gives for the address, or NULL. */
const char *object_find_source(const struct object *object, uint64_t address);

#endif
