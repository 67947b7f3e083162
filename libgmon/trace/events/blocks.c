/* SPDX-License-Identifier: MIT */
#include "trace/events/blocks.h"

#include <stdatomic.h>

#include "os/memory.h"
#include "record/record_lock.h"
#include "record/threads.h"
#include "trace/events/block_file.h"
#include "trace/events/calibration.h"
#include "trace/thread/current_trace.h"

/* A longer list of open calls would leave deep recursion no room for events. */
enum { MOST_LISTED_CALLS = 1024 };

static uint64_t stream_count;

static size_t size_with(uint64_t word_count)
{
	return sizeof(struct gmon_block) + gmon_round_up((size_t)word_count, 2) * sizeof(uint32_t);
}

static void finish(struct gmon_block *block, uint64_t word_count, bool is_padded)
{
	block->size = is_padded ? GMON_BLOCK_SIZE : size_with(word_count);
	block->word_count = word_count;
	block->sum = gmon_block_sum((const uint32_t *)(block + 1), (size_t)word_count);
	block->check = gmon_block_check(block);
}

void gmon_blocks_write_out(const struct gmon_event_buffer *buffer)
{
	uint32_t used = buffer->fill.used;

	if (buffer->epoch != gmon_trace_epoch || !used || !gmon_block_file_has_room())
		return;
	finish(buffer->block, used, gmon_block_file_is_ring() || used >= GMON_FULL_BLOCK_WORDS);
	gmon_block_file_add(buffer->block);
}

void gmon_blocks_start(struct gmon_thread_trace *thread)
{
	struct gmon_event_buffer *buffer = &thread->buffer;
	struct gmon_block *block = buffer->block;
	uint32_t depth = buffer->fill.depth, *end = gmon_buffer_words(buffer);

	/* A reader passes over a block without words, so it never sees half a header. */
	block->word_count = 0;
	atomic_thread_fence(memory_order_release);
	if (buffer->epoch != gmon_trace_epoch) {
		block->epoch = buffer->epoch = gmon_trace_epoch;
		block->stream = ++stream_count;
		block->thread = gmon_self->record.number;
		block->tid = (uint64_t)gmon_self->tid;
		block->has_ended = false;
		buffer->block_count = 0;
		buffer->written = thread->clock.now;
	}
	block->size = GMON_BLOCK_SIZE;
	block->sequence = buffer->block_count++;
	block->start_ticks = buffer->written.ticks;
	block->start_depth = depth;
	block->jump_word_count = block->sum = block->check = 0;
	gmon_calibration_start_block(thread);
	for (uint32_t i = depth > MOST_LISTED_CALLS ? depth - MOST_LISTED_CALLS : 0; i < depth;
	     i++) {
		const struct gmon_open_call *call = &thread->calls.items[i];

		end = gmon_put_word(end, GMON_WORD_OPEN, block->start_ticks - call->entered.ticks);
		*end++ = call->site->number;
	}
	gmon_buffer_commit(buffer, end, depth);
	gmon_thread_trace_set_limits(thread);
}

static void next_locked(void *argument)
{
	enum { BLOCKS_BETWEEN_REFRESHES = 16 };
	struct gmon_thread_trace *thread = argument;

	/* A signal handler has forked, and this hook is all that is left of the parent's trace. */
	if (!gmon_self || *gmon_trace_of(gmon_self) != thread) {
		thread->buffer.fill.used = 0;
		return;
	}
	gmon_calibration_end_block(thread);
	/* A refresh takes system calls for the length of a tick, which soon stops changing. */
	if (thread->buffer.block_count % BLOCKS_BETWEEN_REFRESHES <= 1)
		gmon_trace_refresh();
	else
		gmon_trace->latest_ticks = gmon_ticks();
	gmon_blocks_write_out(&thread->buffer);
	gmon_blocks_start(thread);
}

GMON_HOOK_PATH bool gmon_blocks_next(struct gmon_thread_trace *thread)
{
	return gmon_with_record_lock(next_locked, thread);
}

const struct gmon_block *gmon_blocks_copy(const struct gmon_block *block)
{
	static union {
		struct gmon_block block;
		char bytes[GMON_BLOCK_SIZE];
	} copy;
	uint64_t word_count = __atomic_load_n(&block->word_count, __ATOMIC_ACQUIRE);

	if (!word_count || word_count > GMON_BLOCK_WORDS || block->epoch != gmon_trace_epoch)
		return NULL;
	memcpy(&copy, block, size_with(word_count));
	finish(&copy.block, word_count, false);
	return &copy.block;
}
