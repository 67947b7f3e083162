/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "chunk.h"
#include "unit.h"

/* Each is filled before the next is asked for, so an overlap is not zero. */
REPEATED_TEST(chunks_are_zeroed_aligned_and_apart, 4)
{
	static const char zeros[1 << 21];

	for (int i = 0; i < 100; i++) {
		size_t size = 1 + unit_random(2U << unit_random(20));
		char *chunk = gmon_chunk_new(size);

		ck_assert_ptr_nonnull(chunk);
		ck_assert_uint_eq((uintptr_t)chunk % GMON_CHUNK_ALIGNMENT, 0);
		ck_assert_int_eq(memcmp(chunk, zeros, size), 0);
		memset(chunk, 0xff, size);
	}
}

TEST(a_chunk_that_cannot_be_had_is_null_and_harms_no_other)
{
	ck_assert_ptr_null(gmon_chunk_new((size_t)1 << 60));
	ck_assert_ptr_nonnull(gmon_chunk_new(64));
}
