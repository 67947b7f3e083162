/* SPDX-License-Identifier: MIT */
#include "write/classic.h"

#include "os/own_image.h"
#include "record/arc_table.h"
#include "record/chunks.h"
#include "record/process_record.h"

enum { EXECUTABLE = 1 };

static struct gmon_classic profile;
static bool covers_callees;

void gmon_classic_reset(void)
{
	profile.histogram = (struct gmon_range){ 0 };
	covers_callees = false;
}

static void widen_histogram(uintptr_t low, uintptr_t high)
{
	struct gmon_range *histogram = &profile.histogram;
	struct gmon_out_piece bins = gmon_out_piece(low, high);

	if (!histogram->high || bins.low < histogram->low)
		histogram->low = (uintptr_t)bins.low;
	if (bins.high > histogram->high)
		histogram->high = (uintptr_t)bins.high;
}

bool gmon_classic_cover(struct gmon_range range, bool with_callees)
{
	const struct gmon_image *image = gmon_image();

	covers_callees |= with_callees;
	if (range.low < image->code.low)
		range.low = image->code.low;
	if (range.high > image->code.high)
		range.high = image->code.high;
	if (range.low >= range.high)
		return false;
	widen_histogram(range.low - image->bias, range.high - image->bias);
	return true;
}

/* The pieces depend only on the executable, because GNU gprof adds up only equal ranges. */
struct gmon_range gmon_classic_next_piece(const struct gmon_classic *classic, uintptr_t address)
{
	struct gmon_out_piece piece = gmon_out_first_piece(classic->builder.image_start);

	for (size_t i = 0; i < classic->code_part_count; i++) {
		struct gmon_range code = classic->code_parts[i];
		struct gmon_out_piece next = gmon_out_piece(code.low, code.high);

		if (gmon_out_extend_piece(&piece, next))
			continue;
		if (piece.high > address)
			break;
		piece = next;
	}
	if (piece.high <= address)
		return (struct gmon_range){ 0 };
	return (struct gmon_range){ (uintptr_t)piece.low, (uintptr_t)piece.high };
}

/* The link-time address of one in a slot, or 0 if it is not in the executable. */
static uint64_t own_address(uint64_t address)
{
	const struct gmon_image *image = gmon_image();

	/* It follows a call, which may be the last instruction of the executable. */
	if ((address & GMON_PINNED) || !gmon_range_has(image->code, (uintptr_t)address - 1))
		return 0;
	return (uintptr_t)address - image->bias;
}

static void keep_arc(struct gmon_slot *slot, void *unused)
{
	uint64_t caller = own_address(slot->caller), callee = own_address(slot->address);
	uint64_t count = gmon_slot_calls(slot);

	(void)unused;
	if (count && gmon_out_place_arc(&profile.builder, &caller, callee, count) &&
	    !gmon_sorted_counts_add(&profile.arcs,
				    (struct gmon_address_count){ (uintptr_t)caller,
								 (uintptr_t)callee, count }))
		profile.builder.reserved[GMON_NOTE_CALLS_LOST] += count;
}

/* Fails if the histogram has no bin for the address, or if memory runs out. */
static bool add_to_bin(uintptr_t address, uint64_t periods)
{
	struct gmon_address_count bin = { .address = address - address % GMON_BIN_SIZE,
					  .count = periods };

	if (covers_callees)
		widen_histogram(address, address + 1);
	return gmon_range_has(profile.histogram, address) &&
	       gmon_range_has(gmon_classic_next_piece(&profile, address), address) &&
	       gmon_sorted_counts_add(&profile.samples, bin);
}

static void keep_samples(const struct gmon_node *node)
{
	uint64_t address = 0;

	if (gmon_pinned_module(node->address) == EXECUTABLE)
		address = profile.builder.image_start + gmon_pinned_offset(node->address);
	if (gmon_out_place_samples(&profile.builder, &address, node) &&
	    !add_to_bin((uintptr_t)address, node->periods))
		profile.builder.reserved[GMON_NOTE_SAMPLES_LEFT_OUT] += node->periods;
}

static void keep_nodes(void *content, size_t size, void *unused)
{
	const struct gmon_node *nodes = content;

	(void)unused;
	for (size_t i = 0; i < size / sizeof(*nodes); i++)
		if (nodes[i].periods)
			keep_samples(&nodes[i]);
}

const struct gmon_classic *gmon_classic_gather(void)
{
	const struct gmon_image *image = gmon_image();
	const struct gmon_process_chunk *process = gmon_process_record;

	gmon_sorted_counts_clear(&profile.arcs);
	gmon_sorted_counts_clear(&profile.samples);
	profile = (struct gmon_classic){
		.builder = gmon_out_builder(image->code.low - image->bias, process),
		.histogram = profile.histogram,
		.rate_hz = (unsigned)process->rate_hz,
		.build_tag =
			image->build_id ? gmon_build_tag(image->build_id, image->build_id_size) : 0,
	};
	profile.code_parts = gmon_image_code_parts(&profile.code_part_count);
	gmon_arc_tables_visit(keep_arc, NULL);
	gmon_chunks_visit(GMON_CHUNK_NODES, keep_nodes, NULL);
	gmon_sorted_counts_sort(&profile.arcs);
	gmon_sorted_counts_sort(&profile.samples);
	return &profile;
}

/* Another thread of the parent may have been moving the counts, so they cannot be unmapped. */
void gmon_classic_forget(void)
{
	profile.arcs = profile.samples = (struct gmon_sorted_counts){ 0 };
}
