/* SPDX-License-Identifier: MIT */
/*
 * The index that linkers put in .eh_frame_hdr, as the Linux Standard Base gives it.  It has a row
 * for each function, in order of address.  A row has two signed words of 32 bits, which count from
 * the start of the section: the function's address, and that of its entry in .eh_frame.
 */
#ifndef GMON_ELF_EH_FRAME_HDR_H
#define GMON_ELF_EH_FRAME_HDR_H

#include <stdbool.h>

#include "common/memory.h"

enum { GMON_EH_INDEX_ROW_SIZE = 8 };

struct gmon_eh_index {
	const uint8_t *rows;
	size_t count;
	bool is_big_endian;
};

static inline uint32_t gmon_eh_index_word(const uint8_t *bytes, bool is_big_endian)
{
	uint32_t word = bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
			(uint32_t)bytes[3] << 24;

	return is_big_endian ? __builtin_bswap32(word) : word;
}

/* The index is empty if it is cut short, or has other encodings than those that all linkers use. */
static inline struct gmon_eh_index gmon_eh_index(const struct gmon_memory *memory,
						 uintptr_t address, bool is_big_endian)
{
	/*
	 * Version 1, and the encodings of the pointer to .eh_frame, of the count and of the rows.
	 */
	enum { USUAL_START = 0x011b033b, COUNT_AT = 8, HEADER_SIZE = 12 };
	const uint8_t *header = gmon_memory_read(memory, address, HEADER_SIZE);

	if (!header || gmon_eh_index_word(header, true) != USUAL_START)
		return (struct gmon_eh_index){ 0 };

	uint32_t count = gmon_eh_index_word(header + COUNT_AT, is_big_endian);
	uint64_t last = HEADER_SIZE + (uint64_t)count * GMON_EH_INDEX_ROW_SIZE - 1;

	/* Checking each page would cost more than a search.  The index lies in one segment. */
	if (last > UINTPTR_MAX - address || !gmon_memory_read(memory, address + (uintptr_t)last, 1))
		return (struct gmon_eh_index){ 0 };
	return (struct gmon_eh_index){ header + HEADER_SIZE, count, is_big_endian };
}

static inline int32_t gmon_eh_index_function(const struct gmon_eh_index *index, size_t row)
{
	return (int32_t)gmon_eh_index_word(index->rows + row * GMON_EH_INDEX_ROW_SIZE,
					   index->is_big_endian);
}

static inline int32_t gmon_eh_index_entry(const struct gmon_eh_index *index, size_t row)
{
	return (int32_t)gmon_eh_index_word(
		index->rows + row * GMON_EH_INDEX_ROW_SIZE + sizeof(int32_t), index->is_big_endian);
}

#endif
