/* SPDX-License-Identifier: MIT */
/*
 * A tally of counts keyed on (caller, address): a chain of open-addressed
 * tables, in which a full one is followed by a larger one and none ever moves.
 * A key may so have several slots, and its count is their sum.
 *
 * One thread adds to a tally, its signal handlers included.  One other thread
 * at a time may drain it.
 */
#ifndef GMON_TABLE_H
#define GMON_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "layout.h"

struct gmon_slot {
	_Atomic uint64_t address; /* 0 in an empty slot */
	_Atomic uint64_t caller;
	_Atomic uint64_t count;
	uint64_t drained; /* only the hook may write count, so this catches up */
};

/* The slots follow, at GMON_TABLE_SLOTS. */
struct gmon_table {
	size_t mask; /* see layout.h */
	size_t slot_count;
	_Atomic size_t used;
	struct gmon_table *older;
};

/* All zero is an empty tally. */
struct gmon_tally {
	struct gmon_table *_Atomic newest;
};

/* What the hooks search until a thread has a table: they always miss. */
extern const struct gmon_empty_table {
	struct gmon_table table;
	_Alignas(GMON_TABLE_SLOTS) struct gmon_slot slot;
} gmon_empty_table;

/* Hook path.  The address is not 0.  Fails only when memory runs out. */
bool gmon_tally_add(struct gmon_tally *tally, uintptr_t caller, uintptr_t address, uint64_t count);

typedef void gmon_tally_visitor(uintptr_t caller, uintptr_t address, uint64_t count);

/* Visits what was added since the last drain. */
void gmon_tally_drain(struct gmon_tally *tally, gmon_tally_visitor *visit);

#endif
