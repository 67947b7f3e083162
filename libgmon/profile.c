/* SPDX-License-Identifier: MIT */
#include "profile.h"

#include "count.h"
#include "coverage.h"
#include "sampler.h"
#include "thread.h"

static struct gmon_profile profile;
static struct gmon_range selected;
static bool calls_filtered, recording;
static uint64_t recorded_periods;

static void ignore(uintptr_t caller, uintptr_t address, uint64_t count)
{
	(void)caller;
	(void)address;
	(void)count;
}

/* With all from the start to the entry point, so is whatever the program calls. */
static bool whole_program_selected(void)
{
	const struct gmon_image *image = gmon_image();

	return selected.low == image->code.low && gmon_range_has(selected, image->entry);
}

static void keep_arc(uintptr_t return_address, uintptr_t callee, uint64_t count)
{
	const struct gmon_image *image = gmon_image();
	/* The call may be the last instruction of its function. */
	uintptr_t caller = return_address - 1;

	if (!gmon_range_has(image->code, callee)) {
		if (!calls_filtered || whole_program_selected())
			profile.reserved[GMON_NOTE_LIBRARY_CALLS] += count;
		return;
	}
	if (calls_filtered && !gmon_range_has(selected, callee))
		return;
	if (!gmon_range_has(image->code, caller))
		caller = image->code.low;

	struct gmon_entry arc = { caller - image->bias, callee - image->bias, count };

	if (!gmon_ledger_add(&profile.arcs, arc))
		profile.reserved[GMON_NOTE_CALLS_LOST] += count;
}

static void keep_sample(uintptr_t unused, uintptr_t pc, uint64_t periods)
{
	const struct gmon_image *image = gmon_image();
	bool own = gmon_count_owns(pc);
	struct gmon_entry bin = {
		.address = (pc - image->bias) / GMON_BIN_SIZE * GMON_BIN_SIZE,
		.count = periods,
	};

	(void)unused;
	if (!own && gmon_range_has(selected, pc)) {
		if (!gmon_ledger_add(&profile.samples, bin))
			profile.reserved[GMON_NOTE_SAMPLES_LEFT_OUT] += periods;
	} else if (own && whole_program_selected()) {
		profile.reserved[GMON_BIN_PROFILER] += periods;
	} else if (!gmon_range_has(image->code, pc) && whole_program_selected()) {
		profile.reserved[GMON_BIN_LIBRARIES] += periods;
	} else {
		profile.reserved[GMON_NOTE_SAMPLES_LEFT_OUT] += periods;
	}
	recorded_periods += periods;
}

static void drain_threads(gmon_tally_visitor *arc, gmon_tally_visitor *sample)
{
	GMON_FOR_EACH_THREAD (thread) {
		gmon_tally_drain(&thread->arcs, arc);
		gmon_tally_drain(&thread->samples, sample);
	}
}

static void drop_all(void)
{
	drain_threads(ignore, ignore);
	gmon_count_drain_lost();
	gmon_ledger_clear(&profile.arcs);
	gmon_ledger_clear(&profile.samples);
	for (size_t i = 0; i < GMON_RESERVED_COUNT; i++)
		profile.reserved[i] = 0;
	recorded_periods = 0;
	gmon_coverage_reset();
}

void gmon_profile_reset(unsigned rate_hz)
{
	const struct gmon_image *image = gmon_image();

	drop_all();
	profile.image_start = image->code.low - image->bias;
	profile.histogram = (struct gmon_range){ 0 };
	profile.rate_hz = rate_hz;
	profile.build_tag = image->build_tag;
}

void gmon_profile_abandon(void)
{
	recording = false;
	gmon_count_enable(false);
	gmon_sampler_record(false);
	/* The parent may have been moving them, so they cannot be unmapped. */
	profile.arcs = profile.samples = (struct gmon_ledger){ 0 };
	drop_all();
}

static void widen_histogram(uintptr_t low, uintptr_t high)
{
	struct gmon_range *histogram = &profile.histogram;

	low -= low % GMON_BIN_SIZE;
	high += high % GMON_BIN_SIZE;
	if (!histogram->high || low < histogram->low)
		histogram->low = low;
	if (high > histogram->high)
		histogram->high = high;
}

bool gmon_profile_select(struct gmon_range range, bool filter_calls)
{
	const struct gmon_image *image = gmon_image();

	drain_threads(keep_arc, keep_sample);
	if (range.low < image->code.low)
		range.low = image->code.low;
	if (range.high > image->code.high)
		range.high = image->code.high;
	selected = range;
	calls_filtered = filter_calls;
	if (range.low >= range.high)
		return false;
	widen_histogram(range.low - image->bias, range.high - image->bias);
	return true;
}

void gmon_profile_record(bool on)
{
	if (on == recording)
		return;
	recording = on;
	/* The clock is read uncounted: the host may have its own clock_gettime. */
	gmon_count_enable(false);
	gmon_coverage_record(on);
	gmon_sampler_record(on);
	gmon_count_enable(on);
}

const struct gmon_profile *gmon_profile_gather(void)
{
	drain_threads(keep_arc, keep_sample);
	gmon_ledger_settle(&profile.arcs);
	gmon_ledger_settle(&profile.samples);
	profile.reserved[GMON_NOTE_CALLS_LOST] += gmon_count_drain_lost();
	profile.reserved[GMON_BIN_UNSAMPLED] = gmon_coverage_missing(recorded_periods,
								     profile.rate_hz);
	return &profile;
}
