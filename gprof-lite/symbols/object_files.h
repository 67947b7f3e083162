/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the parts of the object module share, and no other module sees. */
#ifndef SYMBOLS_OBJECT_FILES_H
#define SYMBOLS_OBJECT_FILES_H

#include "symbols/object.h"

#include <bfd.h>

struct symbol_table {
	asymbol **items;
	size_t length;
};

struct object_files {
	bfd *executable;
	bfd *debug; /* the separate file, or NULL */
	char *debug_path;
	bfd *symbol_file; /* the one of those two that has the full table */
	struct symbol_table full, dynamic;
	asymbol *synthetic;
	uint8_t *mapping;
	size_t mapping_size;
};

/* NULL on failure, when bfd_get_error tells why. */
bfd *object_open_file(const char *path);

/* Opens the separate debug file, if there is one. */
void object_find_debug_file(struct object *object, const struct directories *directories);

/* On failure bfd_get_error tells why. */
bool object_read_symbols(struct object *object);

static inline bool is_elf(const bfd *file)
{
	return bfd_get_flavour(file) == bfd_target_elf_flavour;
}

#endif
