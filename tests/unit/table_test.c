/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "table.h"
#include "unit.h"

enum { KEYS = 300 };

static uint64_t added[KEYS][KEYS], drained[KEYS][KEYS];
static uintptr_t stride;

static void collect(uintptr_t caller, uintptr_t address, uint64_t count)
{
	drained[caller / stride][address / stride - 1] += count;
}

/* Large strides make keys that collide, and so probes that run off the end. */
REPEATED_TEST(drains_add_up_to_what_was_added, 8)
{
	struct gmon_tally tally = { NULL };
	uint32_t keys = _i < 6 ? KEYS : 20;

	stride = (uintptr_t)1 << (7 * _i);
	for (int round = 0; round < 3; round++) {
		for (int i = 0; i < 40000; i++) {
			uint32_t caller = unit_random(keys);
			uint32_t address = unit_random(keys);
			uint64_t count = (uint64_t)unit_random(4) << 31 | 1;

			if (gmon_tally_add(&tally, caller * stride, (address + 1) * stride, count))
				added[caller][address] += count;
			else
				ck_abort_msg("out of memory");
		}
		gmon_tally_drain(&tally, collect);
		ck_assert_int_eq(memcmp(added, drained, sizeof(added)), 0);
	}
}
