/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "fixture.h"
#include "unit.h"

TEST(a_bin_is_shared_by_bytes_and_padding_gets_none)
{
	add_symbol("small", 0, 2);
	add_symbol("large", 10, 6);
	finish_symbols(16);
	add_histogram(16, 1);
	add_samples(0, 100);
	analyse();
	ck_assert_double_eq(node_named("small")->cost.self, 25e6);
	ck_assert_double_eq(node_named("large")->cost.self, 75e6);
}

REPEATED_TEST(every_sample_counts_once_whatever_the_bin_width, 100)
{
	uint32_t size = 64 + unit_random(400), bins = 1 + unit_random(size);
	double expected_ns = 0;

	for (uint32_t at = 0; at < size; at += 1 + unit_random(40))
		add_symbol("f", at, unit_random(20));
	finish_symbols(size);
	add_histogram(size, bins);
	for (uint32_t bin = 0; bin < bins; bin++) {
		add_samples(bin, 1 + bin % 7);
		expected_ns += (1 + bin % 7) * 1e6;
	}
	analyse();
	ck_assert_double_eq_tol(graph.total, expected_ns, 1);
}

/* 5384 bytes in 1348 bins: glibc still fills one bin for every four bytes. */
TEST(padded_bins_of_glibc_keep_their_place)
{
	struct histogram histogram = { .high = 5384, .bin_count = 1348 };

	ck_assert_uint_eq(histogram_bin_width(&histogram), 4);
	ck_assert_uint_eq(histogram_bin_start(&histogram, 100), 400);
	/* Its scale is 32816, not 32768, which tells further on. */
	ck_assert_uint_eq(histogram_bin_start(&histogram, 1100), 4394);
}

TEST(each_histogram_counts_at_its_own_rate)
{
	make_functions(1);
	add_samples(0, 1000);
	add_histogram(FUNCTION_SIZE, 1);
	classic.histograms.items[1].rate = 100;
	add_samples(0, 150);
	analyse();
	ck_assert_double_eq(node_named("f0")->cost.self, 2.5e9);
}

TEST(calls_add_up_in_64_bits_and_from_outside)
{
	make_functions(2);
	add_calls(0, 1, UINT32_MAX);
	add_calls(0, 1, UINT32_MAX);
	add_calls(1000, 1, 2);
	analyse();
	ck_assert_uint_eq(node_named("f1")->calls, UINT64_C(1) << 33);
	ck_assert_uint_eq(node_named("f1")->outside_calls, 2);
}
