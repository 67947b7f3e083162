/* SPDX-License-Identifier: MIT */
#include "trace/thread_start.h"

#include "base/settings.h"
#include "os/arena.h"
#include "os/signals.h"
#include "os/thread.h"
#include "record/chunks.h"
#include "record/module_hooks.h"
#include "record/process_record.h"
#include "record/record_lock.h"
#include "record/threads.h"
#include "trace/events/blocks.h"
#include "trace/events/events.h"
#include "trace/process/process_trace.h"
#include "trace/stacks/suspended_stacks.h"
#include "trace/thread/runtime_work.h"
#include "trace/thread/thread_clock.h"

/* Threads are named just after they start, as a rule. */
enum { EAGER_CHOICES = 1024, CALLS_BETWEEN_CHOICES = 256 };

static GMON_THREAD_LOCAL bool has_failed;
static GMON_THREAD_LOCAL const struct gmon_lane *before_fork;

GMON_HOOK_PATH void gmon_lane_choose(struct gmon_lane *lane)
{
	const struct gmon_name_filter *choice = gmon_trace_threads;
	char name[GMON_THREAD_NAME_SIZE];

	*name = '\0';
	gmon_thread_name(name);

	gmon_matches matches = gmon_name_filter_match(choice, name);

	if (gmon_thread_is_main())
		matches |= gmon_name_filter_match(choice, "main");
	lane->is_chosen = gmon_name_filter_admits(choice, matches);
	lane->calls_before_choice = ++lane->choice_count < EAGER_CHOICES ? 1 :
									   CALLS_BETWEEN_CHOICES;
	__atomic_fetch_or(&gmon_trace_matched_threads, matches, __ATOMIC_RELAXED);
}

static struct gmon_lane *make_lane(void)
{
	/* With room for what the hook of a retired lane may still write. */
	size_t size = GMON_BLOCK_SIZE + GMON_LARGEST_EVENT * sizeof(uint32_t);
	struct gmon_lane *lane = gmon_arena_new(sizeof(*lane));

	if (!lane || !gmon_lane_make_room(lane, 1))
		return NULL;
	lane->block = gmon_chunks_add(GMON_CHUNK_BUFFER, NULL, 0, size);
	return lane->block ? lane : NULL;
}

/* The functions have other numbers in the child's record. */
static void take_over_calls(struct gmon_lane *lane, const struct gmon_lane *old)
{
	for (uint32_t i = 0; i < old->depth && i < old->fill.depth; i++) {
		const struct gmon_site *site = old->frames[i].site;

		if (site->kind == GMON_SITE_LIBC)
			break;
		site = gmon_site_at(site->address, site->kind, site->function);
		if (!site || !gmon_lane_make_room(lane, i + 1))
			break;
		lane->frames[i] = old->frames[i];
		lane->frames[i].site = site;
		lane->depth = lane->fill.depth = i + 1;
	}
	for (; lane->stack_count < old->stack_count; lane->stack_count++) {
		struct gmon_lane_stack *stack = &lane->stacks[lane->stack_count];

		*stack = old->stacks[lane->stack_count];
		gmon_parking_visit(stack, lane);
	}
}

static struct gmon_lane *start_lane(struct gmon_thread *thread)
{
	if (thread->lane)
		gmon_blocks_put_away(thread->lane);
	else
		thread->lane = make_lane();

	struct gmon_lane *lane = thread->lane;

	if (!lane)
		return NULL;
	*lane = (struct gmon_lane){ .frames = lane->frames,
				    .capacity = lane->capacity,
				    .block = lane->block,
				    .floor = UINTPTR_MAX,
				    .queue = lane->queue,
				    .next_retired = lane->next_retired,
				    .retired_count = lane->retired_count,
				    .plugin_stack = lane->plugin_stack };
	gmon_trace_set_rules(lane);
	if (before_fork)
		take_over_calls(lane, before_fork);
	gmon_gap_start(lane);
	lane->written = lane->now;
	gmon_blocks_start(lane);
	return lane;
}

struct opening {
	enum gmon_site_kind first_hook;
	struct gmon_lane *lane;
};

static void open_locked(void *argument)
{
	struct opening *opening = argument;
	struct gmon_thread *thread = gmon_self;
	bool has_account = thread && gmon_thread_record_open(&thread->record);

	/* Even without an record, since the trace is what tells of the loss. */
	if (gmon_record_exists() && gmon_trace_open(opening->first_hook) && has_account)
		opening->lane = start_lane(thread);
	has_failed = !opening->lane;
	if (has_failed)
		gmon_trace_lose_events();
}

GMON_HOOK_PATH struct gmon_lane *gmon_lane_open(enum gmon_site_kind first_hook)
{
	struct opening opening = { first_hook, NULL };

	/* The gate of a module that has been finished stays open. */
	if (gmon_trace_is_suspended() || has_failed || !gmon_is_tracing)
		return NULL;
	gmon_thread_self();

	gmon_sigset mask = gmon_signals_block();

	/* A signal handler's traced call may have come first. */
	if (!gmon_own_lane) {
		gmon_with_record_lock(open_locked, &opening);
		gmon_own_lane = opening.lane;
	}
	gmon_signals_restore(mask);
	return gmon_own_lane;
}

void gmon_lane_forget(void)
{
	if (gmon_own_lane)
		before_fork = gmon_own_lane;
	gmon_own_lane = NULL;
	has_failed = false;
}
