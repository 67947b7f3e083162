/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/classic_view.h"

#include "analysis/reserved.h"
#include "base/counter.h"

/* 0 in any other module. */
static uint64_t own_address(const struct process *process, uint64_t address)
{
	const struct recorded_module *module = process_module(process, address);

	return module && !module->match ? module_link_address(module, address) : 0;
}

static void add_note(struct profile *profile, const struct object *object,
		     enum gmon_reserved meaning, uint64_t value)
{
	if (value)
		ARRAY_PUSH(profile->arcs) = (struct arc){ value, reserved_address(object, meaning),
							  0 };
}

static void add_arcs(struct profile *profile, const struct process *process,
		     const struct object *object)
{
	uint64_t library_calls = 0;

	FOR_EACH (thread, process->threads)
		FOR_EACH (arc, thread->arcs) {
			uint64_t caller = own_address(process, arc->caller);
			uint64_t callee = own_address(process, arc->callee);

			if (callee)
				ARRAY_PUSH(profile->arcs) =
					(struct arc){ caller ? caller - 1 : object->image_start,
						      callee, arc->count };
			else
				library_calls += arc->count;
		}
	add_note(profile, object, GMON_NOTE_LIBRARY_CALLS, library_calls);
	add_note(profile, object, GMON_NOTE_CALLS_LOST, process->chunk.lost_calls);
	add_note(profile, object, GMON_NOTE_SAMPLES_LEFT_OUT, process->chunk.unselected_periods);
}

static int by_index(const void *left, const void *right)
{
	const struct bin *a = left, *b = right;

	ORDER_BY(a->index, b->index);
	return 0;
}

static uint32_t count_bins(const struct object *object)
{
	uint64_t count = GMON_RESERVED_BINS;

	FOR_EACH (section, object->sections)
		if (section->is_code && section->high > object->image_start + count * GMON_BIN_SIZE)
			count = (section->high - object->image_start + 1) / GMON_BIN_SIZE;
	return count < INT32_MAX ? (uint32_t)count : INT32_MAX;
}

static void add_samples(struct histogram *histogram, const struct process *process)
{
	AUTO(counter) struct counter bins = { 0 };

	counter_add(&bins, (struct counter_key){ .first = GMON_BIN_UNSAMPLED },
		    process->chunk.unsampled_periods);
	FOR_EACH (node, process->nodes) {
		uint64_t address = node->periods ? own_address(process, node->address) : 0;
		uint64_t index = (address - 1 - histogram->low) / GMON_BIN_SIZE;

		if (!address || index >= histogram->bin_count)
			index = node->address == GMON_MARK_PROFILER ? GMON_BIN_PROFILER :
								      GMON_BIN_LIBRARIES;
		if (node->periods)
			counter_add(&bins, (struct counter_key){ .first = index }, node->periods);
	}
	FOR_EACH (bin, bins)
		if (bin->count)
			ARRAY_PUSH(histogram->bins) = (struct bin){ (uint32_t)bin->key.first,
								    bin->count };
	ARRAY_SORT(histogram->bins, by_index);
}

void classic_view(struct profile *profile, const struct process *process,
		  const struct object *object)
{
	uint32_t bin_count = count_bins(object);
	struct histogram histogram = {
		.low = object->image_start,
		.high = object->image_start + (uint64_t)bin_count * GMON_BIN_SIZE,
		.bin_count = bin_count,
		.rate = (uint32_t)process->chunk.rate_hz,
	};

	profile->format = PROFILE_TAGGED;
	profile->stamp.present = true;
	profile->unit = unit_seconds;
	add_samples(&histogram, process);
	ARRAY_PUSH(profile->histograms) = histogram;
	add_arcs(profile, process, object);
}
