/* SPDX-License-Identifier: GPL-3.0-or-later */
/* libbfd's own view of an object.  Only the object_*.c files and mini_debug.c include this. */
#ifndef SYMBOLS_BFD_FILES_H
#define SYMBOLS_BFD_FILES_H

#include "base/strings.h"
#include "symbols/object.h"

#include <bfd.h>

struct symbol_table {
	asymbol **items;
	size_t length;
};

struct unpacked_file {
	uint8_t *bytes;
	size_t size;
};

struct bfd_files {
	bfd *executable;
	bfd *debug; /* the separate file, or NULL */
	char *debug_path;
	bfd *mini_debug; /* what .gnu_debugdata holds, or NULL */
	struct unpacked_file unpacked; /* the bytes of that */
	bfd *symbol_file; /* the one of those three that has the full table */
	struct strings stub_names;
	struct symbol_table full, dynamic;
	asymbol *synthetic;
	uint8_t *mapping;
	size_t mapping_size;
};

/* These two return NULL on failure, and bfd_get_error then tells why. */
static inline bfd *object_check_file(bfd *file)
{
	if (!file)
		return NULL;
	file->flags |= BFD_DECOMPRESS;
	if (bfd_check_format(file, bfd_object))
		return file;
	bfd_close(file);
	return NULL;
}

static inline bfd *object_open_file(const char *path)
{
	return object_check_file(bfd_openr(path, NULL));
}

static inline bool is_elf(const bfd *file)
{
	return bfd_get_flavour(file) == bfd_target_elf_flavour;
}

#endif
