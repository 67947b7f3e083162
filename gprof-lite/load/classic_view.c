/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/classic_view.h"

#include "base/counter.h"
#include "model/reserved.h"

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

static void add_ranges(struct profile *profile, const struct object *object, uint32_t rate)
{
	ARRAY_PUSH(profile->histograms) = (struct histogram){
		.low = object->image_start,
		.high = reserved_address(object, GMON_RESERVED_BINS),
	};
	FOR_EACH (section, object->sections) {
		if (!section->is_code || section->high <= ARRAY_LAST(profile->histograms).high)
			continue;
		if (section->low > ARRAY_LAST(profile->histograms).high + GMON_WIDEST_GAP)
			ARRAY_PUSH(profile->histograms) = (struct histogram){
				.low = section->low - section->low % GMON_BIN_SIZE
			};
		ARRAY_LAST(profile->histograms).high = section->high +
						       section->high % GMON_BIN_SIZE;
	}
	FOR_EACH (histogram, profile->histograms) {
		uint64_t count = (histogram->high - histogram->low) / GMON_BIN_SIZE;

		histogram->bin_count = count < INT32_MAX ? (uint32_t)count : INT32_MAX;
		histogram->high = histogram->low + (uint64_t)histogram->bin_count * GMON_BIN_SIZE;
		histogram->rate = rate;
	}
}

/* Its two numbers are those of the histogram and of the bin. */
static struct counter_key find_bin(const struct profile *profile, const struct process *process,
				   uint64_t frame)
{
	uint64_t address = own_address(process, frame);

	FOR_EACH (histogram, profile->histograms)
		if (address > histogram->low && address <= histogram->high)
			return (struct counter_key){
				(uint64_t)(histogram - profile->histograms.items),
				(address - 1 - histogram->low) / GMON_BIN_SIZE, 0
			};
	return (struct counter_key){ .second = frame == GMON_MARK_PROFILER ? GMON_BIN_PROFILER :
									     GMON_BIN_LIBRARIES };
}

static int by_index(const void *left, const void *right)
{
	const struct bin *a = left, *b = right;

	ORDER_BY(a->index, b->index);
	return 0;
}

static void add_samples(struct profile *profile, const struct process *process)
{
	AUTO(counter) struct counter bins = { 0 };

	counter_add(&bins, (struct counter_key){ .second = GMON_BIN_UNSAMPLED },
		    process->chunk.unsampled_periods);
	FOR_EACH (node, process->nodes)
		if (node->periods)
			counter_add(&bins, find_bin(profile, process, node->address),
				    node->periods);
	FOR_EACH (bin, bins)
		if (bin->count)
			ARRAY_PUSH(profile->histograms.items[bin->key.first].bins) =
				(struct bin){ (uint32_t)bin->key.second, bin->count };
	FOR_EACH (histogram, profile->histograms)
		ARRAY_SORT(histogram->bins, by_index);
}

void classic_view(struct profile *profile, const struct process *process,
		  const struct object *object)
{
	profile->format = PROFILE_TAGGED;
	profile->stamp.present = true;
	profile->unit = unit_seconds;
	add_ranges(profile, object, (uint32_t)process->chunk.rate_hz);
	add_samples(profile, process);
	add_arcs(profile, process, object);
}
