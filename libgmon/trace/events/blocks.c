/* SPDX-License-Identifier: MIT */
#include "trace/events/blocks.h"

#include <stdatomic.h>

#include "os/memory.h"
#include "record/record_lock.h"
#include "record/threads.h"
#include "trace/events/block_file.h"
#include "trace/events/events.h"
#include "trace/process/process_trace.h"

/* More would leave deep recursion no room for events. */
enum { MOST_LISTED_CALLS = 1024 };

static uint64_t stream_count;

static void finish(struct gmon_block *block, uint64_t word_count, bool is_padded)
{
	size_t size = sizeof(*block) + gmon_round_up((size_t)word_count, 2) * sizeof(uint32_t);

	block->size = is_padded ? GMON_BLOCK_SIZE : size;
	block->word_count = word_count;
	block->sum = gmon_block_sum((const uint32_t *)(block + 1), (size_t)word_count);
	block->check = gmon_block_check(block);
}

static void spool(struct gmon_lane *lane, uint64_t word_count)
{
	if (lane->epoch != gmon_trace_epoch || !word_count || !gmon_spool_has_room())
		return;
	finish(lane->block, word_count,
	       gmon_spool_is_ring() || word_count >= GMON_BLOCK_WORDS - GMON_LARGEST_EVENT);
	gmon_spool_add(lane->block);
}

void gmon_blocks_put_away(struct gmon_lane *lane)
{
	spool(lane, lane->fill.used);
}

/* A reader takes a buffer without words for no block at all. */
void gmon_blocks_start(struct gmon_lane *lane)
{
	struct gmon_block *block = lane->block;
	bool is_first = lane->epoch != gmon_trace_epoch;
	uint32_t depth = lane->fill.depth, *words = gmon_lane_words(lane), *end = words;

	block->word_count = 0;
	atomic_thread_fence(memory_order_release);
	if (is_first) {
		block->epoch = lane->epoch = gmon_trace_epoch;
		block->stream = ++stream_count;
		block->thread = gmon_self->record.number;
		block->tid = (uint64_t)gmon_self->tid;
		block->has_ended = false;
		lane->block_count = 0;
		lane->written = lane->now;
	}
	block->size = GMON_BLOCK_SIZE;
	block->sequence = lane->block_count++;
	block->start_ticks = lane->written.ticks;
	block->start_depth = depth;
	block->whole_cost = lane->whole_cost;
	block->jump_word_count = block->sum = block->check = 0;
	for (uint32_t i = depth > MOST_LISTED_CALLS ? depth - MOST_LISTED_CALLS : 0; i < depth;
	     i++) {
		end = gmon_put_word(end, GMON_WORD_OPEN,
				    lane->written.ticks - lane->frames[i].entered.ticks);
		*end++ = lane->frames[i].site->number;
	}
	gmon_lane_commit(lane, (uint32_t)(end - words), depth);
	gmon_lane_set_limits(lane);
	lane->block_start = lane->now;
	lane->block_start_exits = lane->exit_count;
	lane->periods = lane->profiler_periods = 0;
}

static void turn(void *argument)
{
	struct gmon_lane *lane = argument;

	/* A signal handler has forked, and this hook is all that is left of the parent's trace. */
	if (!gmon_self || gmon_self->lane != lane) {
		lane->fill.used = 0;
		return;
	}
	gmon_trace_tend(lane);
	spool(lane, lane->fill.used);
	gmon_blocks_start(lane);
}

GMON_HOOK_PATH bool gmon_blocks_turn(struct gmon_lane *lane)
{
	return gmon_with_record_lock(turn, lane);
}

const struct gmon_block *gmon_blocks_copy(const struct gmon_block *buffer)
{
	static union {
		struct gmon_block block;
		char bytes[GMON_BLOCK_SIZE];
	} copy;
	uint64_t word_count = __atomic_load_n(&buffer->word_count, __ATOMIC_ACQUIRE);

	if (!word_count || word_count > GMON_BLOCK_WORDS || buffer->epoch != gmon_trace_epoch)
		return NULL;
	memcpy(&copy, buffer,
	       sizeof(*buffer) + gmon_round_up((size_t)word_count, 2) * sizeof(uint32_t));
	finish(&copy.block, word_count, false);
	return &copy.block;
}
