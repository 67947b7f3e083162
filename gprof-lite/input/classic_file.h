/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * What one classic file holds: a gmon.out, a BSD profile, a mon.out or a profile of the loader.
 * They all come down to histograms and arcs, at the addresses of one executable.
 */
#ifndef INPUT_CLASSIC_FILE_H
#define INPUT_CLASSIC_FILE_H

#include <stdbool.h>
#include <stdint.h>

#include "model/profile.h"

enum classic_format {
	CLASSIC_ANY,
	CLASSIC_TAGGED,
	CLASSIC_ANY_BSD,
	CLASSIC_BSD44,
	CLASSIC_OLD_BSD,
	CLASSIC_LD,
	CLASSIC_MON,
};

/* The rate for formats that state none.  It is the clock tick of most systems. */
enum { ASSUMED_RATE = 100 };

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

/* What libgmon adds to the header; see gmon.out(5). */
struct stamp {
	bool present;
	bool content_intact;
	uint16_t build_tag;
	uint64_t profile_id; /* 0 if no record belongs to it */
};

/* All zero is empty.  It owns its arrays, but not its path. */
struct classic_file {
	const char *path;
	double modified; /* seconds since 1970, or 0 if not known */
	enum classic_format format;
	uint32_t version;
	struct stamp stamp;
	struct unit unit;
	bool rate_is_assumed;
	bool padding_is_unsure; /* it may have a longer header, and two bins fewer */
	ARRAY(struct histogram) histograms;
	struct arcs arcs;
	struct blocks blocks;
	size_t block_records;
};

void classic_file_fini(struct classic_file *file);

/* Empties it, but keeps the room for arcs, which the next file will need too. */
void classic_file_clear(struct classic_file *file);

/* Subtracts the bias from every address. */
void classic_file_move(struct classic_file *file, uint64_t bias);

/* False if the writer may have rounded return addresses down. */
bool classic_file_has_exact_callers(const struct classic_file *file);

/* Where a bin starts; the index may be bin_count, for where the last ends. */
uint64_t histogram_bin_start(const struct histogram *histogram, uint64_t index);

/* The bytes of code in a bin, to the nearest whole number. */
uint64_t histogram_bin_width(const struct histogram *histogram);

/* How many records of 16-bit bins a file needs for the histogram's counts; at least 1. */
uint64_t histogram_record_count(const struct histogram *histogram);

/* Cuts a random number to an id that fits a stamp, and is never 0. */
uint64_t stamp_profile_id(uint64_t random);

/* What libgmon puts in a stamp for this executable; 0 if it has no build id. */
uint16_t stamp_build_tag(const struct object *object);

#endif
