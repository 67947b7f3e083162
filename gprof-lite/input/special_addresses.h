/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A gmon.out has only addresses of the executable, so libgmon gives a meaning to the first few of
 * the image, where no code can be.  A bin there holds time that has no address of its own.  An arc
 * to there, with no calls, holds a total in place of its caller.  See gmon.out(5).
 */
#ifndef INPUT_SPECIAL_ADDRESSES_H
#define INPUT_SPECIAL_ADDRESSES_H

#include "common/format/gmon_out.h"
#include "model/thread.h"
#include "symbols/symtab.h"

/* Returns GMON_RESERVED_COUNT for an ordinary address. */
static inline enum gmon_reserved special_meaning(const struct object *object, uint64_t address)
{
	uint64_t offset = address - object->image_start;

	if (offset >= (uint64_t)GMON_RESERVED_COUNT * GMON_BIN_SIZE || offset % GMON_BIN_SIZE ||
	    object_code_at(object, address))
		return GMON_RESERVED_COUNT;
	return (enum gmon_reserved)(offset / GMON_BIN_SIZE);
}

static inline uint64_t special_address(const struct object *object, enum gmon_reserved meaning)
{
	return object->image_start + (uint64_t)meaning * GMON_BIN_SIZE;
}

static inline bool bin_is_special(const struct object *object, uint64_t low, uint64_t high)
{
	return high - low == GMON_BIN_SIZE && special_meaning(object, low) < GMON_RESERVED_BINS;
}

/* The placeholder in the symbol table that a special bin stands for. */
static inline uint32_t special_bin_symbol(const struct object *object, uint64_t low)
{
	switch (special_meaning(object, low)) {
	case GMON_BIN_LIBRARIES:
		return SYMBOL_ID_LIBRARIES;
	case GMON_BIN_PROFILER:
		return SYMBOL_ID_PROFILER;
	default:
		return SYMBOL_ID_UNSAMPLED;
	}
}

static inline bool arc_is_special(const struct object *object, const struct arc *arc)
{
	if (arc->count)
		return false;

	enum gmon_reserved meaning = special_meaning(object, arc->callee);

	return meaning >= GMON_RESERVED_BINS && meaning < GMON_RESERVED_COUNT;
}

#endif
