/* SPDX-License-Identifier: MIT */
#include "sample/profil.h"
#include "unit.h"

#define MS 1000000L

static unsigned short bins[5];
static uint64_t carry_ns;

/* The last bin is outside the buffer. */
static void start(unsigned scale)
{
	gmon_profil_set(&(struct gmon_profil_buffer){ bins, 4 * sizeof(*bins), 1000, scale });
}

TEST(the_scale_is_a_fraction_of_a_bin_for_two_bytes)
{
	start(65536 / 2);
	for (uintptr_t pc = 990; pc < 1030; pc++)
		gmon_profil_sample(pc, 10 * MS, &carry_ns);
	ck_assert_mem_eq(bins, ((unsigned short[]){ 4, 4, 4, 4, 0 }), sizeof(bins));
}

TEST(short_periods_add_up_to_hundredths)
{
	start(65536);
	for (int i = 0; i < 26; i++)
		gmon_profil_sample(1002, 4 * MS, &carry_ns);
	ck_assert_uint_eq(bins[1], 10);
}

TEST(a_full_bin_stays_full)
{
	start(65536);
	bins[0] = 65530;
	gmon_profil_sample(1000, 100 * MS, &carry_ns);
	ck_assert_uint_eq(bins[0], 65535);
}

TEST(a_scale_of_zero_turns_it_off)
{
	start(65536);
	start(0);
	gmon_profil_sample(1000, 100 * MS, &carry_ns);
	ck_assert_uint_eq(bins[0], 0);
}
