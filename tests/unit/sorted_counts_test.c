/* SPDX-License-Identifier: MIT */
#include "unit.h"
#include "write/sorted_counts.h"

REPEATED_TEST(a_settled_sorted_counts_has_each_key_once_and_in_order, 6)
{
	enum { MOST_KEYS = 100 };
	static uint64_t sums[MOST_KEYS][MOST_KEYS];
	struct gmon_sorted_counts counts = { 0 };
	uint32_t keys = 1 + (uint32_t)_i * 19;
	size_t next = 0;

	for (int i = 0; i < 9000; i++) {
		struct gmon_address_count entry = { unit_random(keys), unit_random(keys),
						    1 + unit_random(9) };

		sums[entry.caller][entry.address] += entry.count;
		ck_assert(gmon_sorted_counts_add(&counts, entry));
	}
	gmon_sorted_counts_sort(&counts);
	for (uint32_t key = 0; key < keys * keys; key++) {
		uint64_t sum = sums[key / keys][key % keys];

		if (!sum)
			continue;
		ck_assert_uint_eq(counts.entries[next].caller, key / keys);
		ck_assert_uint_eq(counts.entries[next].address, key % keys);
		ck_assert_uint_eq(counts.entries[next++].count, sum);
	}
	ck_assert_uint_eq(counts.length, next);
}

TEST(repeated_keys_take_no_more_memory)
{
	struct gmon_sorted_counts counts = { 0 };

	for (uintptr_t i = 0; i < 1000000; i++)
		gmon_sorted_counts_add(&counts, (struct gmon_address_count){ i % 10, 1, 1 });
	gmon_sorted_counts_sort(&counts);
	ck_assert_uint_eq(counts.entries[9].count, 100000);
	ck_assert_uint_lt(counts.capacity, 1000);
}
