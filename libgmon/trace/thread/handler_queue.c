/* SPDX-License-Identifier: MIT */
#include "trace/thread/handler_queue.h"

#include "os/memory.h"
#include "os/signals.h"
#include "record/threads.h"
#include "trace/process/process_trace.h"

enum {
	MOST_QUEUED = 64 * 1024,
	MOST_TEXTS = 256,
	/* A handler on the same stack has at least the kernel's signal frame in between. */
	LEAST_HANDLER_DISTANCE = 768,
};

/* Untouched pages cost nothing. */
struct gmon_queue {
	uint32_t done, text_count;
	uint64_t own_ticks; /* that queueing has taken since the last item */
	char texts[MOST_TEXTS][GMON_LONGEST_TEXT + 1];
	struct gmon_sighting items[MOST_QUEUED];
};

/* Whether the handler that interrupted the holder has left by a jump. */
GMON_HOOK_PATH static bool is_abandoned(uintptr_t busy, uintptr_t slot)
{
	struct gmon_range alternate = gmon_signal_stack_range();
	bool was_alternate = gmon_range_has(alternate, busy),
	     is_alternate = gmon_range_has(alternate, slot);

	return was_alternate == is_alternate ? slot + LEAST_HANDLER_DISTANCE > busy : was_alternate;
}

GMON_HOOK_PATH static const char *keep_text(struct gmon_queue *queue, const char *text)
{
	uint32_t index = __atomic_fetch_add(&queue->text_count, 1, __ATOMIC_RELAXED);
	size_t length = 0;

	if (index >= MOST_TEXTS)
		return "";
	for (; length < GMON_LONGEST_TEXT && text[length]; length++)
		((volatile char *)queue->texts[index])[length] = text[length];
	queue->texts[index][length] = '\0';
	return queue->texts[index];
}

/* With signals blocked, since another handler could want the same place. */
GMON_HOOK_PATH static void add(struct gmon_lane *lane, const struct gmon_sighting *sighting,
			       uint64_t ticks)
{
	if (!lane->queue)
		lane->queue = gmon_pages_map(sizeof(*lane->queue));
	if (!lane->queue || lane->queued == MOST_QUEUED) {
		if (sighting->kind != GMON_SAW_EXIT)
			gmon_trace_lose_call();
		return;
	}

	struct gmon_sighting *item = &lane->queue->items[lane->queued];
	struct gmon_walk walk;

	gmon_walk_start(&walk, &sighting->position);
	while (gmon_walk_step(&walk))
		;
	gmon_copy_words(item, sighting, sizeof(*item));
	gmon_copy_words(&item->position, &walk.at, sizeof(walk.at));
	item->is_late = true;
	item->ticks = ticks;
	item->own_ticks = lane->queue->own_ticks;
	if (sighting->text)
		item->text = keep_text(lane->queue, sighting->text);
	lane->queued++;
	/* Two system calls have been made, and a third is to come. */
	lane->queue->own_ticks = (gmon_ticks() - ticks) / 2 * 3;
}

GMON_HOOK_PATH uint64_t gmon_queue_first_ticks(const struct gmon_lane *lane)
{
	return lane->queue ? lane->queue->items[lane->queue->done].ticks : UINT64_MAX;
}

GMON_HOOK_PATH static void drain(struct gmon_lane *lane, uintptr_t slot)
{
	struct gmon_queue *queue = lane->queue;

	if (lane->busy)
		lane = gmon_self->lane = gmon_own_lane = gmon_lane_retire(lane);
	lane->busy = slot;
	lane->is_guessing = false;
	gmon_events_catch_up(lane);
	if (!lane->least_ticks)
		gmon_events_enter(lane);
	if (lane->queued) {
		for (; queue->done < lane->queued; queue->done++) {
			lane->now.own_ticks += queue->items[queue->done].own_ticks;
			gmon_nesting_apply(lane, &queue->items[queue->done]);
		}
		lane->now.own_ticks += queue->own_ticks;
		queue->own_ticks = 0;
		queue->done = queue->text_count = lane->queued = 0;
	}
	lane->busy = 0;
}

GMON_HOOK_PATH void gmon_queue_check(const struct gmon_lane *held)
{
	struct gmon_trace_chunk *trace = gmon_trace;

	if (held && held->is_retired && trace)
		__atomic_fetch_or(&trace->flags, GMON_TRACE_DISTURBED, __ATOMIC_RELAXED);
}

GMON_HOOK_PATH void gmon_queue_drain(const struct gmon_lane *held, uintptr_t slot, bool with_force)
{
	gmon_sigset mask = gmon_signals_block();
	struct gmon_lane *lane = gmon_own_lane;

	gmon_queue_check(held);
	if (lane && (!lane->busy || with_force))
		drain(lane, slot);
	gmon_signals_restore(mask);
}

/* Returns the lane if it is free now, with the sighting still to be applied. */
GMON_HOOK_PATH static struct gmon_lane *free_or_add(const struct gmon_sighting *sighting)
{
	uint64_t ticks = gmon_ticks();
	gmon_sigset mask = gmon_signals_block();
	struct gmon_lane *lane = gmon_own_lane;
	bool is_free = lane && (!lane->busy || is_abandoned(lane->busy, sighting->slot));

	if (is_free)
		drain(lane, sighting->slot);
	else if (lane)
		add(lane, sighting, ticks);
	gmon_signals_restore(mask);
	return is_free ? gmon_own_lane : NULL;
}

GMON_HOOK_PATH void gmon_queue_submit(struct gmon_lane *lane, const struct gmon_sighting *sighting)
{
	gmon_queue_check(lane);
	while (!gmon_lane_take(lane, sighting->slot))
		if (!(lane = free_or_add(sighting)))
			return;
	gmon_nesting_apply(lane, sighting);
	if (gmon_lane_release(lane))
		gmon_queue_drain(lane, sighting->slot, false);
}
