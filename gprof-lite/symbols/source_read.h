/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads lines and inlined calls, with libdw for ELF files and with libbfd for others. */
#ifndef SYMBOLS_SOURCE_READ_H
#define SYMBOLS_SOURCE_READ_H

#include "base/notes.h"
#include "symbols/source.h"

/* Reads those of the named file, and of the libraries that are not the system's. */
void source_read(struct source *source, const struct symtab *symtab, struct source_needs needs,
		 struct notes *notes);

#endif
