/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What one file holds, in terms of addresses.  Every format fills this. */
#ifndef INPUT_PROFILE_H
#define INPUT_PROFILE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "gmon_format.h"

/* No profile says these; they are the executable's. */
struct target {
	unsigned address_size;
	bool big_endian;
};

/* What the samples measure: "seconds" and 's', unless a file says otherwise. */
struct unit {
	char name[GMON_UNIT_NAME_SIZE + 1];
	char letter;
};

extern const struct unit unit_seconds;

struct bin {
	uint32_t index;
	uint32_t count;
};

struct histogram {
	uint64_t low, high;
	uint32_t bin_count;
	uint32_t rate; /* samples per unit */
	uint64_t file_offset;
	ARRAY(struct bin) bins; /* only those that are not empty, in order */
};

struct arc {
	uint64_t caller, callee, count;
};

/* What libgmon adds to the header; see gmon.out(5). */
struct stamp {
	bool present;
	bool content_intact;
	uint16_t build_tag;
};

/* All zero is empty.  It owns its arrays, but not its path. */
struct profile {
	const char *path;
	int64_t modified; /* seconds since 1970, or 0 if not known */
	struct stamp stamp;
	struct unit unit;
	ARRAY(struct histogram) histograms;
	ARRAY(struct arc) arcs;
	size_t block_records;
};

void profile_fini(struct profile *profile);

/* Where a bin starts; the index may be bin_count, for where the last ends. */
uint64_t histogram_bin_start(const struct histogram *histogram, uint64_t index);

/* The bytes of code in a bin, to the nearest whole number. */
uint64_t histogram_bin_width(const struct histogram *histogram);

bool unit_equals(const struct unit *a, const struct unit *b);

#endif
