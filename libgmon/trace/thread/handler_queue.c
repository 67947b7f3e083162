/* SPDX-License-Identifier: MIT */
#include "trace/thread/handler_queue.h"

#include "base/copy.h"
#include "os/memory.h"
#include "os/signals.h"

/* A handler on the holder's stack has at least the kernel's signal frame in between. */
enum { LEAST_HANDLER_DISTANCE = 768 };

GMON_HOOK_PATH bool gmon_queue_holder_is_gone(const struct gmon_handler_queue *queue,
					      uintptr_t entry_sp)
{
	struct gmon_range alternate = gmon_signal_stack_range();
	bool was_on_alternate = gmon_range_has(alternate, queue->holder);

	if (was_on_alternate != gmon_range_has(alternate, entry_sp))
		return was_on_alternate;
	return entry_sp + LEAST_HANDLER_DISTANCE > queue->holder;
}

GMON_HOOK_PATH static const char *keep_text(struct gmon_queued_events *events, const char *text)
{
	uint32_t index = events->text_count++;

	if (index >= GMON_MOST_QUEUED_TEXTS)
		return "";
	gmon_copy_text(events->texts[index], text, sizeof(*events->texts));
	return events->texts[index];
}

GMON_HOOK_PATH void gmon_queue_add(struct gmon_handler_queue *queue,
				   const struct gmon_hook_event *hook, uint64_t ticks)
{
	if (!queue->events)
		queue->events = gmon_pages_map(sizeof(*queue->events));
	if (!queue->events || queue->count == GMON_MOST_QUEUED) {
		if (hook->kind != GMON_HOOK_EXIT)
			gmon_trace_lose_call();
		return;
	}

	struct gmon_hook_event *item = &queue->events->items[queue->count];
	struct gmon_walk walk;

	/* The handler's frames will be gone when the event is applied, so they are walked now. */
	gmon_walk_start(&walk, &hook->position);
	while (gmon_walk_step(&walk))
		;
	gmon_copy_words(item, hook, sizeof(*item));
	gmon_copy_words(&item->position, &walk.at, sizeof(walk.at));
	item->is_queued = true;
	item->ticks = ticks;
	item->overhead_ticks = queue->events->overhead_ticks;
	if (hook->text)
		item->text = keep_text(queue->events, hook->text);
	queue->count++;
	/* Three system calls have been made since the ticks, and a fourth will restore the mask. */
	queue->events->overhead_ticks = (gmon_ticks() - ticks) / 3 * 4;
}
