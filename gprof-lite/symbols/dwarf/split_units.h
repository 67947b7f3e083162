/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the split units that libdw does not: before 0.191 it knows no .dwp packages, and it may
 * not know the compression of a .dwo file.  Each unit's share of the sections, with its skeleton's
 * share of the addresses, is given to libdw as a file of its own in memory.
 */
#ifndef SYMBOLS_DWARF_SPLIT_UNITS_H
#define SYMBOLS_DWARF_SPLIT_UNITS_H

#include "base/counter.h"
#include "symbols/dwarf/file.h"

struct split_unit {
	Dwarf_Die skeleton;
	struct debug_file file; /* its .dwo, unless it is from a package */
	struct debug_file view; /* what libdw reads */
};

/* All zero but for the first two fields. */
struct split_units {
	const struct object *object;
	const struct debug_file *skeletons;
	struct debug_file package;
	bool has_sought_package;
	ARRAY(struct split_unit) units;
	struct counter positions; /* in those, plus 1, by libdw's handle of the unit */
};

/* Gives the first entry of a skeleton's split unit.  Returns whether that was found. */
bool split_units_find(struct split_units *units, Dwarf_Die *skeleton, Dwarf_Die *entry);

/* For a unit that was found here, which libdw does not link to its skeleton; otherwise NULL. */
Dwarf_Die *split_units_skeleton_of(struct split_units *units, const Dwarf_CU *unit);

void split_units_fini(struct split_units *units);

/* The sections of a package that are divided among its units, and that we read. */
enum unit_part { PART_INFO, PART_ABBREV, PART_STR_OFFSETS, PART_RNGLISTS, PART_COUNT };

struct unit_share {
	uint64_t offset, size;
};

/* Looks a unit up in the bytes of .debug_cu_index.  The shares that it lacks are left alone. */
bool package_index_find(const uint8_t *index, size_t size, bool big_endian, uint64_t id,
			struct unit_share shares[PART_COUNT]);

#endif
