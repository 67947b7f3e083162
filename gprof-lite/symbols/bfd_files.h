/* SPDX-License-Identifier: GPL-3.0-or-later */
/* libbfd's own view of an object.  Only the object_*.c files include this. */
#ifndef SYMBOLS_BFD_FILES_H
#define SYMBOLS_BFD_FILES_H

#include "symbols/object.h"

#include <bfd.h>

struct symbol_table {
	asymbol **items;
	size_t length;
};

struct bfd_files {
	bfd *executable;
	bfd *debug; /* the separate file, or NULL */
	char *debug_path;
	bfd *symbol_file; /* the one of those two that has the full table */
	struct symbol_table full, dynamic;
	asymbol *synthetic;
	uint8_t *mapping;
	size_t mapping_size;
};

/* Returns NULL on failure, and bfd_get_error then tells why. */
static inline bfd *object_open_file(const char *path)
{
	bfd *file = bfd_openr(path, NULL);

	if (!file)
		return NULL;
	file->flags |= BFD_DECOMPRESS;
	if (bfd_check_format(file, bfd_object))
		return file;
	bfd_close(file);
	return NULL;
}

static inline bool is_elf(const bfd *file)
{
	return bfd_get_flavour(file) == bfd_target_elf_flavour;
}

#endif
