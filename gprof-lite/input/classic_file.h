/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What one file holds, in terms of addresses.  Every format fills this. */
#ifndef INPUT_CLASSIC_FILE_H
#define INPUT_CLASSIC_FILE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "common/format/gmon_out.h"

/* No profile says these; they are the executable's. */
struct target {
	unsigned address_size;
	bool big_endian;
	bool is_windows;
	bool has_short_long; /* 4 bytes, whatever the size of an address */
};

enum profile_format {
	PROFILE_ANY,
	PROFILE_TAGGED,
	PROFILE_ANY_BSD,
	PROFILE_BSD44,
	PROFILE_OLD_BSD,
	PROFILE_LD,
	PROFILE_MON,
};

/* For formats that do not state one: the clock tick of most systems. */
enum { ASSUMED_RATE = 100 };

/* What the samples measure: "seconds" and 's', unless a file says otherwise. */
struct unit {
	char name[GMON_UNIT_NAME_SIZE + 1];
	char letter;
};

extern const struct unit unit_seconds;

struct bin {
	uint32_t index;
	uint64_t count;
};

struct histogram {
	uint64_t low, high;
	uint32_t bin_count;
	uint32_t rate; /* samples per unit */
	uint64_t file_offset;
	ARRAY(struct bin) bins; /* only those that are not empty, in order */
};

/* The caller where a format has none: no call returns to this address. */
enum { NO_CALLER = 0 };

struct arc {
	uint64_t caller, callee, count;
};

struct block {
	uint64_t address, count;
};

/* What libgmon adds to the header; see gmon.out(5). */
struct stamp {
	bool present;
	bool content_intact;
	uint16_t build_tag;
	uint64_t profile_id; /* 0 if no record belongs to it */
};

/* All zero is empty.  It owns its arrays, but not its path. */
struct profile {
	const char *path;
	double modified; /* seconds since 1970, or 0 if not known */
	enum profile_format format;
	uint32_t version;
	struct stamp stamp;
	struct unit unit;
	bool rate_is_assumed;
	bool padding_is_unsure; /* it may have a longer header, and two bins fewer */
	ARRAY(struct histogram) histograms;
	ARRAY(struct arc) arcs;
	ARRAY(struct block) blocks;
	size_t block_records;
};

void profile_fini(struct profile *profile);

/* Empties it, but keeps the room for arcs, which the next file will need too. */
void profile_clear(struct profile *profile);

/* Takes the bias off every address. */
void profile_move(struct profile *profile, uint64_t bias);

/* False if the writer may have rounded return addresses down. */
bool profile_has_exact_callers(const struct profile *profile);

/* Where a bin starts; the index may be bin_count, for where the last ends. */
uint64_t histogram_bin_start(const struct histogram *histogram, uint64_t index);

/* The bytes of code in a bin, to the nearest whole number. */
uint64_t histogram_bin_width(const struct histogram *histogram);

/* How many records of 16-bit bins it takes; at least 1. */
uint64_t histogram_record_count(const struct histogram *histogram);

bool unit_equals(const struct unit *a, const struct unit *b);

#endif
