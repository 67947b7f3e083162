/* SPDX-License-Identifier: MIT */
/* The tagged gmon.out format and our additions to it, as gmon.out(5) gives them. */
#ifndef GMON_FORMAT_GMON_OUT_H
#define GMON_FORMAT_GMON_OUT_H

#include <stddef.h>
#include <stdint.h>

#include "common/mix.h"

#define GMON_FILE_MAGIC "gmon"
#define GMON_STAMP_MARK "\xa7gl"

enum {
	GMON_FILE_MAGIC_SIZE = 4,
	GMON_FILE_VERSION = 1,
	GMON_UNIT_NAME_SIZE = 15,
	GMON_BIN_SIZE = 2,
	GMON_WIDEST_GAP = 256 * 1024, /* a longer stretch without code splits a histogram */
};

enum gmon_record_tag {
	GMON_RECORD_HISTOGRAM,
	GMON_RECORD_ARC,
	GMON_RECORD_BLOCKS,
};

/* The header's 12 spare bytes.  Numbers have their low byte first. */
struct gmon_stamp {
	uint8_t profile_id[5]; /* the record of the same run has it too */
	uint8_t build_tag[2];
	uint8_t content_check[2];
	uint8_t mark[3];
};

/*
 * The image starts with its ELF header, where no code can be.  Its first
 * addresses, GMON_BIN_SIZE apart, stand for what has no address of its own.
 */
enum gmon_reserved {
	/* Histogram bins.  The first is also the caller outside the image. */
	GMON_BIN_LIBRARIES,
	GMON_BIN_PROFILER,
	GMON_BIN_UNSAMPLED,
	/* Callees of arcs with no calls, whose caller field is a number. */
	GMON_NOTE_SAMPLES_LEFT_OUT,
	GMON_NOTE_LIBRARY_CALLS,
	GMON_NOTE_CALLS_LOST,
	GMON_RESERVED_COUNT,
	GMON_RESERVED_BINS = GMON_NOTE_SAMPLES_LEFT_OUT,
};

/*
 * The content check is the sum of one term for each arc, for each histogram
 * (low, high, rate) and for each bin (with caller 0) that is not empty, so
 * empty bins cost nothing to check.
 */
static inline uint16_t gmon_check_term(uint64_t caller, uint64_t address, uint64_t count)
{
	return (uint16_t)(gmon_mix(gmon_mix(gmon_mix(caller) + address) + count) >> 48);
}

/* Cuts a random number to what fits a stamp.  Never 0. */
static inline uint64_t gmon_profile_id(uint64_t random)
{
	return random % ((UINT64_C(1) << 40) - 1) + 1;
}

/* Shortens a build id for a stamp.  Never 0, which stands for an executable without one. */
static inline uint16_t gmon_build_tag(const uint8_t *build_id, size_t size)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < size; i++)
		hash = gmon_mix(hash + build_id[i] + 1);
	return (uint16_t)(hash % UINT16_MAX + 1);
}

#endif
