/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Sets of symbols, by id.  The flags come in pages, as they are needed, because
 * --per-thread makes sets for every thread, each of few of the symbols.
 */
#ifndef SYMBOLS_SYMBOL_SET_H
#define SYMBOLS_SYMBOL_SET_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"

/* All zero is empty. */
struct symbol_set {
	ARRAY(bool *) pages; /* NULL where no flag is set */
};

void symbol_set_add(struct symbol_set *set, uint32_t id);
bool symbol_set_has(const struct symbol_set *set, uint32_t id);

/* Moves id to the first member from there on.  False if there is none. */
bool symbol_set_seek(const struct symbol_set *set, uint32_t *id);

void symbol_set_fini(struct symbol_set *set);

#endif
