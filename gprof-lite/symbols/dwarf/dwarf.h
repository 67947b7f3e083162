/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the debug information of an ELF file with libdw. */
#ifndef SYMBOLS_DWARF_DWARF_H
#define SYMBOLS_DWARF_DWARF_H

#include "base/notes.h"
#include "symbols/source.h"

void dwarf_read(struct source *source, const struct object *object, struct source_needs needs,
		struct notes *notes);

#endif
