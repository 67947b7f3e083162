/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/record_to_classic.h"

#include "base/counter.h"
#include "common/format/gmon_out_builder.h"
#include "input/record_chunks.h"
#include "input/special_addresses.h"

/* The link-time address in the executable, or 0 for an address in any other module. */
static uint64_t own_address(const struct process *process, uint64_t address)
{
	const struct mapping *mapping = pinned_mapping(process, address);

	return mapping && !mapping->module ? mapping->low + gmon_pinned_offset(address) : 0;
}

static void add_arcs(struct classic_file *file, struct gmon_out_builder *builder,
		     const struct process *process, const struct object *object)
{
	FOR_EACH (thread, process->chunks->threads)
		FOR_EACH (arc, thread->arcs) {
			struct arc own = { own_address(process, arc->caller),
					   own_address(process, arc->callee), arc->count };

			if (gmon_out_place_arc(builder, &own.caller, own.callee, own.count))
				ARRAY_PUSH(file->arcs) = own;
		}
	for (enum gmon_reserved note = GMON_RESERVED_BINS; note < GMON_RESERVED_COUNT; note++)
		if (builder->reserved[note])
			ARRAY_PUSH(file->arcs) = (struct arc){ builder->reserved[note],
							       special_address(object, note), 0 };
}

static void add_histogram(struct classic_file *file, struct gmon_out_piece piece, uint32_t rate)
{
	uint64_t count = (piece.high - piece.low) / GMON_BIN_SIZE;

	if (count > INT32_MAX)
		count = INT32_MAX;
	ARRAY_PUSH(file->histograms) = (struct histogram){
		.low = piece.low,
		.high = piece.low + count * GMON_BIN_SIZE,
		.bin_count = (uint32_t)count,
		.rate = rate,
	};
}

static void add_histograms(struct classic_file *file, const struct object *object, uint32_t rate)
{
	struct gmon_out_piece piece = gmon_out_first_piece(object->image_start);

	FOR_EACH (section, object->sections) {
		struct gmon_out_piece next = gmon_out_piece(section->low, section->high);

		if (section->is_code && !gmon_out_extend_piece(&piece, next)) {
			add_histogram(file, piece, rate);
			piece = next;
		}
	}
	add_histogram(file, piece, rate);
}

/* Counts by the numbers of the histogram and of the bin.  Fails if no bin has the address. */
static bool add_to_bin(struct counter *bins, const struct classic_file *file, uint64_t address,
		       uint64_t periods)
{
	for (size_t i = 0; i < file->histograms.length; i++) {
		const struct histogram *histogram = &file->histograms.items[i];
		struct counter_key key = { i, (address - histogram->low) / GMON_BIN_SIZE, 0 };

		if (address >= histogram->low && address < histogram->high) {
			counter_add(bins, key, periods);
			return true;
		}
	}
	return false;
}

static int by_index(const void *left, const void *right)
{
	const struct bin *a = left, *b = right;

	ORDER_BY(a->index, b->index);
	return 0;
}

static void add_samples(struct classic_file *file, struct gmon_out_builder *builder,
			const struct process *process)
{
	AUTO(counter) struct counter bins = { 0 };

	FOR_EACH (node, process->chunks->nodes) {
		uint64_t address = node->periods ? own_address(process, node->address) : 0;

		if (gmon_out_place_samples(builder, &address, node) &&
		    !add_to_bin(&bins, file, address, node->periods))
			builder->reserved[GMON_BIN_LIBRARIES] += node->periods;
	}
	for (size_t i = 0; i < GMON_RESERVED_BINS; i++)
		counter_add(&bins, (struct counter_key){ .second = i }, builder->reserved[i]);
	FOR_EACH (bin, bins)
		if (bin->count)
			ARRAY_PUSH(file->histograms.items[bin->key.first].bins) =
				(struct bin){ (uint32_t)bin->key.second, bin->count };
	FOR_EACH (histogram, file->histograms)
		ARRAY_SORT(histogram->bins, by_index);
}

void record_to_classic(struct classic_file *file, const struct process *process,
		       const struct object *object)
{
	struct gmon_out_builder builder = gmon_out_builder(object->image_start,
							   &process->chunks->process);

	file->path = process->record->path;
	file->format = CLASSIC_TAGGED;
	file->stamp.present = true;
	file->unit = measures[MEASURE_CPU_TIME].unit;
	add_histograms(file, object, (uint32_t)process->rate_hz);
	add_samples(file, &builder, process);
	add_arcs(file, &builder, process, object);
}
