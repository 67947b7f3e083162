/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the runtime writes, the reader reads. */
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fixture.h"
#include "input/read.h"
#include "unit.h"
#include "write/gmon_writer.h"

enum { TEXT_SIZE = 64 };

static const struct gmon_range text = { TEXT_START, TEXT_START + TEXT_SIZE };
static struct gmon_classic written = {
	.code_parts = &text,
	.code_part_count = 1,
	.histogram = { TEXT_START, TEXT_START + TEXT_SIZE },
	.rate_hz = 1000,
	.build_tag = 0xbeef,
};
static uint64_t samples[TEXT_SIZE], calls;
static int file;

static void write_random_profile(void)
{
	for (uint32_t left = 1 + unit_random(8); left; left--) {
		uint32_t offset = 2 * unit_random(TEXT_SIZE / 2);
		uint64_t count = 1 + unit_random(unit_random(2) ? 9 : 200000);
		uint64_t arc_count = 1 + ((uint64_t)unit_random(5) << 31);

		gmon_sorted_counts_add(&written.samples, (struct gmon_address_count){
								 0, TEXT_START + offset, count });
		gmon_sorted_counts_add(&written.arcs,
				       (struct gmon_address_count){ TEXT_START + offset, TEXT_START,
								    arc_count });
		samples[offset] += count;
		calls += arc_count;
	}
	gmon_sorted_counts_sort(&written.samples);
	gmon_sorted_counts_sort(&written.arcs);
	file = memfd_create("gmon.out", 0);
	ck_assert_int_eq(gmon_write_profile(file, &written, 1), 0);
}

static struct error *load(void)
{
	static char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", file);
	classic_file_fini(&classic);
	classic = (struct classic_file){ 0 };
	return read_any_profile(&classic, &(struct record *){ NULL }, path, object.target,
				CLASSIC_ANY, &notes);
}

REPEATED_TEST(large_counts_survive_the_file, 50)
{
	uint64_t read_samples[TEXT_SIZE] = { 0 }, read_calls = 0;

	write_random_profile();
	ck_assert_ptr_null(load());
	FOR_EACH (histogram, classic.histograms)
		FOR_EACH (bin, histogram->bins)
			read_samples[histogram_bin_start(histogram, bin->index) - TEXT_START] +=
				bin->count;
	FOR_EACH (arc, classic.arcs)
		read_calls += arc->count;
	ck_assert_mem_eq(read_samples, samples, sizeof(samples));
	ck_assert_uint_eq(read_calls, calls);
	ck_assert(classic.stamp.content_intact);
	ck_assert_uint_eq(classic.stamp.build_tag, 0xbeef);
}

REPEATED_TEST(a_file_cut_anywhere_is_noticed, 10)
{
	write_random_profile();
	for (off_t size = lseek(file, 0, SEEK_END); size-- > 0;) {
		ck_assert_int_eq(ftruncate(file, size), 0);

		struct error *error = load();

		ck_assert_msg(error || !classic.stamp.content_intact, "a cut at byte %ld passed",
			      (long)size);
		error_free(error);
	}
}

TEST(a_write_that_fails_gives_the_reason)
{
	ck_assert_int_eq(gmon_write_profile(-1, &written, 1), EBADF);
}
