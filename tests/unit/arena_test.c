/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "os/arena.h"
#include "unit.h"

/* Each is filled before the next is asked for, so an overlap is not zero. */
REPEATED_TEST(blocks_are_zeroed_aligned_and_apart, 4)
{
	static const char zeros[1 << 21];

	for (int i = 0; i < 100; i++) {
		size_t size = 1 + unit_random(2U << unit_random(20));
		char *block = gmon_arena_new(size);

		ck_assert_ptr_nonnull(block);
		ck_assert_uint_eq((uintptr_t)block % GMON_ARENA_ALIGNMENT, 0);
		ck_assert_int_eq(memcmp(block, zeros, size), 0);
		memset(block, 0xff, size);
	}
}

TEST(a_block_that_cannot_be_had_is_null_and_harms_no_other)
{
	ck_assert_ptr_null(gmon_arena_new((size_t)1 << 60));
	ck_assert_ptr_nonnull(gmon_arena_new(64));
}
