/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the symbol tables of an object with libbfd. */
#ifndef SYMBOLS_OBJECT_SYMBOLS_H
#define SYMBOLS_OBJECT_SYMBOLS_H

#include "symbols/object.h"

/* Adds the functions that other modules can call. */
void object_list_exports(const struct object *object, struct raw_symbols *exports);

/* On failure bfd_get_error tells why. */
bool object_read_symbols(struct object *object);

#endif
