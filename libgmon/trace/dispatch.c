/* SPDX-License-Identifier: MIT */
#include "trace/dispatch.h"

#include "os/signals.h"
#include "record/threads.h"
#include "trace/events/events.h"
#include "trace/general_path.h"
#include "trace/stacks/entry_sp.h"

/* Signals are blocked.  If the trace has a holder, a signal handler has left that hook for good. */
GMON_HOOK_PATH static void drain(struct gmon_thread_trace *thread, uintptr_t entry_sp)
{
	if (thread->queue.holder)
		thread = *gmon_trace_of(gmon_self) = gmon_current_trace =
			gmon_thread_trace_retire(thread);

	struct gmon_handler_queue *queue = &thread->queue;
	struct gmon_queued_events *events = queue->events;

	queue->holder = entry_sp;
	/* An unfinished hook may have pushed or popped a call, and not written the event. */
	thread->buffer.is_guessing = false;
	gmon_events_catch_up(thread);
	if (!thread->filter.least_ticks)
		gmon_events_enter(thread);
	if (queue->count) {
		for (; events->applied_count < queue->count; events->applied_count++) {
			const struct gmon_hook_event *hook = &events->items[events->applied_count];

			thread->clock.now.overhead_ticks += hook->overhead_ticks;
			gmon_general_path_apply(thread, hook);
		}
		thread->clock.now.overhead_ticks += events->overhead_ticks;
		events->overhead_ticks = 0;
		events->applied_count = events->text_count = queue->count = 0;
	}
	queue->holder = 0;
}

GMON_HOOK_PATH static void drain_current(uintptr_t entry_sp, bool by_force)
{
	if (gmon_trace_stop_if_shared())
		return;

	gmon_sigset mask = gmon_signals_block();
	struct gmon_thread_trace *thread = gmon_current_trace;

	if (thread && (!thread->queue.holder || by_force))
		drain(thread, entry_sp);
	gmon_signals_restore(mask);
}

GMON_HOOK_PATH void gmon_dispatch_drain(const struct gmon_thread_trace *held, uintptr_t entry_sp)
{
	gmon_dispatch_check_retired(held);
	drain_current(entry_sp, false);
}

GMON_HOOK_PATH void gmon_dispatch_drain_by_force(void)
{
	drain_current(gmon_entry_sp(), true);
}

/* Queues the event and returns NULL, or frees the trace and returns it for another try. */
GMON_HOOK_PATH static struct gmon_thread_trace *queue_or_free(const struct gmon_hook_event *hook)
{
	uint64_t ticks = gmon_ticks();

	if (gmon_trace_stop_if_shared())
		return NULL;

	gmon_sigset mask = gmon_signals_block();
	struct gmon_thread_trace *thread = gmon_current_trace;
	bool is_free = thread && (!thread->queue.holder ||
				  gmon_queue_holder_is_gone(&thread->queue, hook->entry_sp));

	if (is_free)
		drain(thread, hook->entry_sp);
	else if (thread)
		gmon_queue_add(&thread->queue, hook, ticks);
	gmon_signals_restore(mask);
	return is_free ? gmon_current_trace : NULL;
}

GMON_HOOK_PATH void gmon_dispatch(struct gmon_thread_trace *thread,
				  const struct gmon_hook_event *hook)
{
	gmon_dispatch_check_retired(thread);
	while (!gmon_queue_hold(&thread->queue, hook->entry_sp))
		if (!(thread = queue_or_free(hook)))
			return;
	gmon_general_path_apply(thread, hook);
	if (gmon_queue_release(&thread->queue))
		gmon_dispatch_drain(thread, hook->entry_sp);
}

GMON_HOOK_PATH void gmon_dispatch_from(struct gmon_thread_trace *thread,
				       struct gmon_hook_event *hook, const uintptr_t *stack,
				       uintptr_t frame)
{
	hook->position.pc = *stack;
	hook->position.sp = (uintptr_t)(stack + 1);
	hook->position.frame = frame;
	hook->position.other_frame = gmon_other_frame_of_hook(stack);
	gmon_dispatch(thread, hook);
}

GMON_HOOK_PATH void gmon_dispatch_entry(const struct gmon_site *site, uintptr_t entry_sp,
					uintptr_t return_address, const uintptr_t *stack,
					uintptr_t frame, struct gmon_thread_trace *thread)
{
	struct gmon_hook_event entry;

	gmon_hook_event_init(&entry, GMON_HOOK_ENTRY, entry_sp, return_address);
	entry.site = site;
	gmon_dispatch_from(thread, &entry, stack, frame);
}

GMON_HOOK_PATH void gmon_dispatch_exit(uintptr_t function, uintptr_t entry_sp,
				       uintptr_t return_address, const uintptr_t *stack,
				       uintptr_t frame, struct gmon_thread_trace *thread)
{
	struct gmon_hook_event exit;

	gmon_hook_event_init(&exit, GMON_HOOK_EXIT, entry_sp, return_address);
	exit.function = function;
	gmon_dispatch_from(thread, &exit, stack, frame);
}
