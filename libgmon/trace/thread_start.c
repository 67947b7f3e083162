/* SPDX-License-Identifier: MIT */
#include "trace/thread_start.h"

#include "os/arena.h"
#include "os/signals.h"
#include "record/chunks.h"
#include "record/module_hooks.h"
#include "record/process_record.h"
#include "record/record_lock.h"
#include "record/threads.h"
#include "trace/events/blocks.h"
#include "trace/events/calibration.h"
#include "trace/sites/site_table.h"

static GMON_THREAD_LOCAL const struct gmon_thread_trace *before_fork;

static struct gmon_thread_trace *allocate(void)
{
	/* The block has extra room for what the hook of a retired trace may still write. */
	size_t size = GMON_BLOCK_SIZE + GMON_LARGEST_EVENT * sizeof(uint32_t);
	struct gmon_thread_trace *thread = gmon_arena_new(sizeof(*thread));

	if (!thread || !gmon_thread_trace_make_room(thread, 1))
		return NULL;
	thread->buffer.block = gmon_chunks_add(GMON_CHUNK_BUFFER, NULL, 0, size);
	return thread->buffer.block ? thread : NULL;
}

static void inherit_calls(struct gmon_thread_trace *thread, const struct gmon_thread_trace *parent)
{
	for (uint32_t i = 0; i < parent->calls.depth && i < parent->buffer.fill.depth; i++) {
		const struct gmon_site *site = parent->calls.items[i].site;

		if (site->kind == GMON_SITE_LIBC)
			break;
		/* The functions have other numbers in the child's record. */
		site = gmon_site_at(site->address, site->kind, site->function);
		if (!site || !gmon_thread_trace_make_room(thread, i + 1))
			break;
		thread->calls.items[i] = parent->calls.items[i];
		thread->calls.items[i].site = site;
		thread->calls.depth = thread->buffer.fill.depth = i + 1;
	}
	for (uint32_t i = 0; i < parent->stacks.count; i++) {
		thread->stacks.items[thread->stacks.count++] = parent->stacks.items[i];
		gmon_suspended_stack_visit(&parent->stacks.items[i].id, thread->buffer.block);
	}
}

static struct gmon_thread_trace *start(struct gmon_thread *entry)
{
	struct gmon_thread_trace *thread = *gmon_trace_of(entry);

	/* If the entry has a trace, its thread has ended, and the memory is used again. */
	if (thread)
		gmon_blocks_write_out(&thread->buffer);
	else
		*gmon_trace_of(entry) = thread = allocate();
	if (!thread)
		return NULL;
	*thread = (struct gmon_thread_trace){
		.queue.events = thread->queue.events,
		.calls = { .items = thread->calls.items, .capacity = thread->calls.capacity },
		.buffer.block = thread->buffer.block,
		.stacks.lowest_known_sp = UINTPTR_MAX,
		.retired = thread->retired,
		.plugin_stack = thread->plugin_stack,
	};
	gmon_filter_start(&thread->filter);
	gmon_calibration_start_thread(thread);
	if (before_fork)
		inherit_calls(thread, before_fork);
	gmon_thread_clock_start(&thread->clock);
	gmon_blocks_start(thread);
	return thread;
}

static bool open_trace(enum gmon_site_kind first_hook)
{
	if (gmon_trace_choose_clock())
		gmon_calibration_start(first_hook);
	return gmon_trace_open();
}

struct request {
	enum gmon_site_kind first_hook;
	struct gmon_thread_trace *thread;
};

static void start_locked(void *argument)
{
	struct request *request = argument;
	bool has_record = gmon_self && gmon_thread_record_open(&gmon_self->record);

	/* The trace is opened even for a thread that has no room, since it tells of the loss. */
	if (gmon_record_exists() && open_trace(request->first_hook) && has_record)
		request->thread = start(gmon_self);
	if (!request->thread) {
		gmon_trace_stop_thread(false);
		gmon_trace_lose_events();
	}
}

GMON_HOOK_PATH struct gmon_thread_trace *gmon_trace_start_thread(enum gmon_site_kind first_hook)
{
	struct request request = { first_hook, NULL };

	/* The hooks of a module whose destructors have run still come here after tracing stops. */
	if (!gmon_is_tracing || !gmon_trace_may_start_thread())
		return NULL;
	gmon_thread_self();

	gmon_sigset mask = gmon_signals_block();

	/* A signal handler's traced call may have come first. */
	if (!gmon_current_trace) {
		gmon_with_record_lock(start_locked, &request);
		gmon_current_trace = request.thread;
	}
	gmon_signals_restore(mask);
	return gmon_current_trace;
}

void gmon_trace_forget_thread(void)
{
	if (gmon_trace_hidden())
		before_fork = gmon_trace_hidden();
	gmon_trace_stop_thread(true);
}
