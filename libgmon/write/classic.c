/* SPDX-License-Identifier: MIT */
#include "write/classic.h"

#include "count/arcs.h"
#include "os/linux/kernel.h"
#include "record/process_record.h"
#include "sample/stack_tree.h"

enum { EXECUTABLE = 1 };

static struct gmon_classic profile;
static bool elastic;

void gmon_classic_reset(void)
{
	profile.histogram = (struct gmon_range){ 0 };
	elastic = false;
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

bool gmon_classic_cover(struct gmon_range range, bool is_elastic)
{
	const struct gmon_image *image = gmon_image();

	elastic |= is_elastic;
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
	uintptr_t start = classic->image_start;
	struct gmon_range piece = { start, start + (uintptr_t)GMON_RESERVED_BINS * GMON_BIN_SIZE };

	/* Loadable segments come in order of address. */
	for (size_t i = 0; i < classic->segment_count; i++) {
		const ElfW(Phdr) *segment = &classic->segments[i];
		uintptr_t low = segment->p_vaddr - segment->p_vaddr % GMON_BIN_SIZE;

		if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
			continue;
		if (low > piece.high + GMON_WIDEST_GAP) {
			if (piece.high > address)
				break;
			piece.low = low;
		}
		piece.high = gmon_round_up(segment->p_vaddr + segment->p_memsz, GMON_BIN_SIZE);
	}
	return piece.high > address ? piece : (struct gmon_range){ 0 };
}

static void keep_arc(struct gmon_slot *slot, void *unused)
{
	const struct gmon_image *image = gmon_image();
	/* The call may be the last instruction of its function. */
	uintptr_t caller = (uintptr_t)slot->caller - 1, callee = (uintptr_t)slot->address;
	uint64_t count = gmon_slot_calls(slot);

	(void)unused;
	if (!count)
		return;
	if ((slot->address & GMON_PINNED) || !gmon_range_has(image->code, callee)) {
		profile.reserved[GMON_NOTE_LIBRARY_CALLS] += count;
		return;
	}
	if ((slot->caller & GMON_PINNED) || !gmon_range_has(image->code, caller))
		caller = image->code.low;

	struct gmon_entry arc = { caller - image->bias, callee - image->bias, count };

	if (!gmon_sorted_counts_add(&profile.arcs, arc))
		profile.reserved[GMON_NOTE_CALLS_LOST] += count;
}

static void keep_samples(uint64_t frame, uint64_t periods)
{
	uintptr_t address = profile.image_start + (uintptr_t)gmon_pinned_offset(frame) - 1;
	struct gmon_entry bin = { .address = address - address % GMON_BIN_SIZE, .count = periods };

	if (gmon_pinned_module(frame) != EXECUTABLE) {
		profile.reserved[frame == GMON_MARK_PROFILER ? GMON_BIN_PROFILER :
							       GMON_BIN_LIBRARIES] += periods;
		return;
	}
	if (elastic)
		widen_histogram(address, address + 1);
	if (!gmon_range_has(profile.histogram, address) ||
	    !gmon_range_has(gmon_classic_next_piece(&profile, address), address) ||
	    !gmon_sorted_counts_add(&profile.samples, bin))
		profile.reserved[GMON_NOTE_SAMPLES_LEFT_OUT] += periods;
}

const struct gmon_classic *gmon_classic_gather(void)
{
	const struct gmon_image *image = gmon_image();
	const struct gmon_process_chunk *process = gmon_process_record;
	const struct gmon_node *node;

	gmon_sorted_counts_clear(&profile.arcs);
	gmon_sorted_counts_clear(&profile.samples);
	profile = (struct gmon_classic){
		.image_start = image->code.low - image->bias,
		.segments = image->segments,
		.segment_count = image->segment_count,
		.histogram = profile.histogram,
		.rate_hz = (unsigned)process->rate_hz,
		.build_tag = image->build_id ? gmon_build_tag(image->build_id, image->build_id_size) :
					       0,
		.reserved = {
			[GMON_BIN_UNSAMPLED] = process->unsampled_periods,
			[GMON_NOTE_SAMPLES_LEFT_OUT] = process->unselected_periods,
			[GMON_NOTE_CALLS_LOST] = process->lost_calls,
		},
	};
	gmon_arcs_visit(keep_arc, NULL);
	for (uint32_t number = 1; (node = gmon_stack_tree_node(number)); number++)
		if (node->periods)
			keep_samples(node->address, node->periods);
	gmon_sorted_counts_sort(&profile.arcs);
	gmon_sorted_counts_sort(&profile.samples);
	return &profile;
}

/* The parent may have been moving them, so they cannot be unmapped. */
void gmon_classic_forget(void)
{
	profile.arcs = profile.samples = (struct gmon_sorted_counts){ 0 };
}
