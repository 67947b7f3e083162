/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Opens the section .gnu_debugdata, which gdb calls MiniDebugInfo.  It is an ELF file, packed by
 * xz, with the symbols that a stripped file does not export.
 */
#ifndef SYMBOLS_ELSEWHERE_MINI_DEBUG_H
#define SYMBOLS_ELSEWHERE_MINI_DEBUG_H

#include "symbols/object.h"

/* Does nothing without such a section.  One that cannot be read gets a note in the object. */
void object_open_mini_debug(struct object *object);

#endif
