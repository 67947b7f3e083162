/* SPDX-License-Identifier: MIT */
/*
 * The rules by which a gmon.out is derived from one process of a record.  The runtime applies them
 * to its live record, and the reader to a record that it has loaded, so both get the same profile.
 *
 * A gmon.out can hold only the executable.  Addresses here are its link-time ones, and 0 stands
 * for an address in any other module.  What has no address of its own is added up in the builder.
 */
#ifndef GMON_FORMAT_GMON_OUT_BUILDER_H
#define GMON_FORMAT_GMON_OUT_BUILDER_H

#include "common/format/record.h"

struct gmon_out_builder {
	uint64_t image_start;
	uint64_t reserved[GMON_RESERVED_COUNT]; /* the totals, by enum gmon_reserved */
};

static inline struct gmon_out_builder gmon_out_builder(uint64_t image_start,
						       const struct gmon_process_chunk *process)
{
	return (struct gmon_out_builder){
		.image_start = image_start,
		.reserved[GMON_BIN_UNSAMPLED] = process->unsampled_periods,
		.reserved[GMON_NOTE_SAMPLES_LEFT_OUT] = process->unselected_periods,
		.reserved[GMON_NOTE_CALLS_LOST] = process->lost_calls,
	};
}

/*
 * Turns the return address of an arc into the caller that gmon.out gives it.  Returns false if
 * the callee is in another module, so that its calls have gone into a total instead.
 */
static inline bool gmon_out_place_arc(struct gmon_out_builder *builder, uint64_t *caller,
				      uint64_t callee, uint64_t count)
{
	if (!callee) {
		builder->reserved[GMON_NOTE_LIBRARY_CALLS] += count;
		return false;
	}
	/* The call may be the last instruction of its function, so point into the call itself. */
	*caller = *caller ? *caller - 1 : builder->image_start;
	return true;
}

/*
 * Turns the address of a node, which is one more than that of the sampled instruction, into the
 * latter.  Returns false if it is in another module, so that its samples have gone into a total.
 */
static inline bool gmon_out_place_samples(struct gmon_out_builder *builder, uint64_t *address,
					  const struct gmon_node *node)
{
	enum gmon_reserved bin = node->address == GMON_MARK_PROFILER ? GMON_BIN_PROFILER :
								       GMON_BIN_LIBRARIES;

	if (!*address) {
		builder->reserved[bin] += node->periods;
		return false;
	}
	--*address;
	return true;
}

/* The range of one histogram.  Code with wide gaps gets several, as each bin takes room. */
struct gmon_out_piece {
	uint64_t low, high;
};

/* The whole bins that cover the code from low up to high. */
static inline struct gmon_out_piece gmon_out_piece(uint64_t low, uint64_t high)
{
	return (struct gmon_out_piece){ low - low % GMON_BIN_SIZE, high + high % GMON_BIN_SIZE };
}

/* The first piece starts with the reserved bins. */
static inline struct gmon_out_piece gmon_out_first_piece(uint64_t image_start)
{
	return (struct gmon_out_piece){ image_start, image_start + (uint64_t)GMON_RESERVED_BINS *
									   GMON_BIN_SIZE };
}

/* Extends the piece over the next code, unless that is so far away that it starts a new piece. */
static inline bool gmon_out_extend_piece(struct gmon_out_piece *piece, struct gmon_out_piece next)
{
	if (next.low > piece->high + GMON_WIDEST_GAP)
		return false;
	if (next.high > piece->high)
		piece->high = next.high;
	return true;
}

#endif
