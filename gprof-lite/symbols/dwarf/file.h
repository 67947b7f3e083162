/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An ELF file with debug information, of which we may change our own copy. */
#ifndef SYMBOLS_DWARF_FILE_H
#define SYMBOLS_DWARF_FILE_H

#include <elfutils/libdw.h>

#include "symbols/object.h"

/* All zero is closed. */
struct debug_file {
	Elf *elf;
	Dwarf *dwarf; /* NULL if the file cannot be read */
	const char *problem; /* then, why not */
	ARRAY(void *) unpacked; /* the sections that libelf could not decompress */
};

/* Returns whether libdw can read it.  The file is to be finished either way. */
bool debug_file_open(struct debug_file *file, const char *path);
void debug_file_fini(struct debug_file *file);

/* The name is given without its start, as in "line" for .debug_line.  NULL if it has no bytes. */
Elf_Data *debug_file_section(const struct debug_file *file, const char *name);

/* Opens the file in which dwz has put what several modules share, if there is one. */
void debug_file_add_shared_part(struct debug_file *file, struct debug_file *shared,
				const char *path, struct notes *notes);

#endif
