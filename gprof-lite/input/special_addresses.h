/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The addresses at the start of the image that libgmon gives a meaning to. */
#ifndef INPUT_SPECIAL_ADDRESSES_H
#define INPUT_SPECIAL_ADDRESSES_H

#include "symbols/object.h"

/* An enum gmon_reserved, which is GMON_RESERVED_COUNT for any other address. */
static inline enum gmon_reserved reserved_meaning(const struct object *object, uint64_t address)
{
	uint64_t offset = address - object->image_start;

	if (offset >= (uint64_t)GMON_RESERVED_COUNT * GMON_BIN_SIZE || offset % GMON_BIN_SIZE ||
	    object_code_at(object, address))
		return GMON_RESERVED_COUNT;
	return (enum gmon_reserved)(offset / GMON_BIN_SIZE);
}

static inline uint64_t reserved_address(const struct object *object, enum gmon_reserved meaning)
{
	return object->image_start + (uint64_t)meaning * GMON_BIN_SIZE;
}

static inline bool bin_is_reserved(const struct object *object, uint64_t low, uint64_t high)
{
	return high - low == GMON_BIN_SIZE && reserved_meaning(object, low) < GMON_RESERVED_BINS;
}

static inline bool arc_is_note(const struct object *object, const struct arc *arc)
{
	if (arc->count)
		return false;

	enum gmon_reserved meaning = reserved_meaning(object, arc->callee);

	return meaning >= GMON_RESERVED_BINS && meaning < GMON_RESERVED_COUNT;
}

#endif
