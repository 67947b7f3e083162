/* SPDX-License-Identifier: MIT */
/* Gathers what gmon.out can hold of the record: the executable's calls and innermost frames. */
#ifndef GMON_WRITE_CLASSIC_H
#define GMON_WRITE_CLASSIC_H

#include "common/format/gmon_out_builder.h"
#include "common/range.h"
#include "write/sorted_counts.h"

/* Addresses are link-time ones, and the counts are sorted. */
struct gmon_classic {
	struct gmon_out_builder builder;
	const struct gmon_range *code_parts;
	size_t code_part_count;
	struct gmon_range histogram;
	unsigned rate_hz;
	uint16_t build_tag;
	struct gmon_sorted_counts arcs, samples;
};

/* All of these need the record lock. */

/* Makes the histogram cover nothing. */
void gmon_classic_reset(void);

/*
 * Widens the histogram to the executable's code in the range, and fails if there
 * is none.  With callees, it later grows to hold whatever that code calls.
 */
bool gmon_classic_cover(struct gmon_range range, bool with_callees);

/* The first link-time range that has bins and ends above the address.  Empty if there is none. */
struct gmon_range gmon_classic_next_piece(const struct gmon_classic *classic, uintptr_t address);

/* The result is valid until the next call. */
const struct gmon_classic *gmon_classic_gather(void);

/* In the child of a fork, drops what the parent has gathered. */
void gmon_classic_forget(void);

#endif
