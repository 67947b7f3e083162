/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The linker leaves the lines of the code that it discards, as if that started at address 0.  libdw
 * sorts all lines of a unit by address, and so mixes those of a long function with the live ones.
 */
#ifndef SYMBOLS_DWARF_DISCARDED_LINES_H
#define SYMBOLS_DWARF_DISCARDED_LINES_H

#include "symbols/object.h"

/* In the bytes of .debug_line, moves each sequence that starts outside the code far above it. */
void dwarf_move_discarded_lines(uint8_t *tables, size_t size, const struct object *object);

#endif
