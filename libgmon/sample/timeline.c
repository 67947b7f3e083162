/* SPDX-License-Identifier: MIT */
#include "sample/timeline.h"

#include "record/chunk_list.h"

static char *_Atomic pieces[GMON_PIECES_FOR(GMON_MOST_TIMES, uint64_t)];
static struct gmon_chunk_list times = { GMON_CHUNK_TIMES, sizeof(uint64_t), pieces, 0 };

void gmon_timeline_add(uint64_t first, uint64_t periods, uint32_t node, uint64_t time_ns,
		       bool is_tick)
{
	uint64_t time = (time_ns / GMON_TIME_UNIT_NS & ~(uint64_t)1) | is_tick;
	uint64_t stride = gmon_time_stride(first + periods - 1);

	for (uint64_t period = (first + stride - 1) / stride * stride; period < first + periods;
	     period += stride) {
		uint64_t *entry = gmon_chunk_list_item(&times, (size_t)(period % GMON_MOST_TIMES));

		if (entry)
			*entry = time << GMON_NODE_BITS | node;
	}
}

void gmon_timeline_drop(void)
{
	for (size_t i = 0; i < times.piece_count; i++)
		memset(pieces[i], 0, GMON_PIECE_SIZE);
}

void gmon_timeline_forget(void)
{
	times.piece_count = 0;
}
