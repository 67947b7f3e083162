/* SPDX-License-Identifier: MIT */
#include "trace/lane.h"

#include <sys/prctl.h>

#include "arena.h"
#include "count.h"
#include "latch.h"
#include "settings.h"
#include "store.h"
#include "thread.h"
#include "trace/blocks.h"
#include "trace/events.h"
#include "trace/trace.h"

enum {
	FIRST_CAPACITY = 60,
	/* Threads are named just after they start, as a rule. */
	EAGER_CHOICES = 1024,
	CALLS_BETWEEN_CHOICES = 256,
	LEAST_WAIT_NS = 1000,
	LONG_GAPS_WITHOUT_WAIT = 5,
};

GMON_THREAD_LOCAL struct gmon_lane *gmon_own_lane;
static GMON_THREAD_LOCAL unsigned suspensions;
static GMON_THREAD_LOCAL bool has_failed;
static GMON_THREAD_LOCAL const struct gmon_lane *before_fork;

GMON_HOOK_PATH void gmon_lane_set_limits(struct gmon_lane *lane)
{
	uint32_t depth = lane->capacity < lane->most_depth ? lane->capacity : lane->most_depth;
	bool is_quick = gmon_trace_is_plain && lane->epoch == gmon_trace_epoch;

	lane->quick_limit = is_quick ? GMON_BLOCK_WORDS - GMON_LARGEST_EVENT : 0;
	lane->cycles_limit = gmon_ticks_clock == GMON_TICKS_CYCLES ? lane->quick_limit : 0;
	lane->quick_depth = lane->calls_before_choice ? 0 : depth;
	lane->brief_ticks = lane->long_gap_ticks < GMON_BRIEF_TICKS ? lane->long_gap_ticks :
								      GMON_BRIEF_TICKS;
}

GMON_HOOK_PATH bool gmon_lane_grow(struct gmon_lane *lane)
{
	uint32_t capacity = lane->capacity ? 4 * lane->capacity : FIRST_CAPACITY;

	if (capacity > GMON_DEEPEST_TRACE)
		capacity = GMON_DEEPEST_TRACE;

	struct gmon_frame *frames = gmon_arena_new((capacity + GMON_SENTINELS) * sizeof(*frames));

	if (!frames)
		return false;
	/* Volatile, or the compiler would call memcpy. */
	for (size_t i = 0; i < lane->capacity * sizeof(*frames) / sizeof(uintptr_t); i++)
		((volatile uintptr_t *)(frames + GMON_SENTINELS))[i] =
			((uintptr_t *)lane->frames)[i];
	lane->frames = frames + GMON_SENTINELS;
	lane->capacity = capacity;
	gmon_lane_set_limits(lane);
	return true;
}

GMON_HOOK_PATH void gmon_lane_choose(struct gmon_lane *lane)
{
	const struct gmon_choice *choice = gmon_trace_threads;
	char name[GMON_THREAD_NAME_SIZE];

	*name = '\0';
	GMON_SYSCALL(prctl, PR_GET_NAME, name, 0, 0);

	gmon_matches matches = gmon_choice_match(choice, name);

	if (gmon_self->tid == gmon_process_id())
		matches |= gmon_choice_match(choice, "main");
	lane->is_chosen = gmon_choice_admits(choice, matches);
	lane->calls_before_choice = ++lane->choice_count < EAGER_CHOICES ? 1 :
									   CALLS_BETWEEN_CHOICES;
	__atomic_fetch_or(&gmon_trace_matched_threads, matches, __ATOMIC_RELAXED);
}

/* Reading the CPU clock may end the time slice, so it comes first. */
GMON_HOOK_PATH static uint64_t read_off_cpu_ns(void)
{
	uint64_t cpu_ns = gmon_clock_ns(CLOCK_THREAD_CPUTIME_ID);

	return gmon_clock_ns(CLOCK_MONOTONIC_RAW) - cpu_ns;
}

GMON_HOOK_PATH void gmon_lane_measure_wait(struct gmon_lane *lane)
{
	uint64_t start_ticks = gmon_ticks(), off_cpu_ns = read_off_cpu_ns(),
		 end_ticks = gmon_ticks();
	int64_t waited_ns = (int64_t)(off_cpu_ns - lane->off_cpu_ns);

	if (waited_ns > LEAST_WAIT_NS)
		lane->now.waited_ns += (uint64_t)waited_ns;
	lane->off_cpu_ns = off_cpu_ns;
	if (end_ticks - start_ticks < lane->long_gap_ticks)
		lane->now.own_ticks += end_ticks - start_ticks;
	if (end_ticks > lane->now.ticks)
		lane->now.ticks = end_ticks;
}

/* Time without a CPU must not be taken off twice: as the profiler's, and as waiting. */
GMON_HOOK_PATH static void add_own_time(struct gmon_lane *lane, uint64_t ticks)
{
	uint64_t long_gaps = ticks / (lane->long_gap_ticks + 1);

	lane->now.own_ticks += ticks;
	if (long_gaps < LONG_GAPS_WITHOUT_WAIT)
		return;

	int64_t waited_ns = (int64_t)(read_off_cpu_ns() - lane->off_cpu_ns);
	int64_t most_ns = (int64_t)long_gaps * GMON_LONG_GAP_NS;

	if (waited_ns > 0)
		lane->off_cpu_ns += (uint64_t)(waited_ns < most_ns ? waited_ns : most_ns);
}

GMON_HOOK_PATH struct gmon_suspension gmon_lane_suspend(void)
{
	struct gmon_suspension suspension = { gmon_own_lane, 0 };

	suspensions++;
	gmon_own_lane = NULL;
	if (suspension.lane)
		suspension.start_ticks = gmon_ticks();
	return suspension;
}

GMON_HOOK_PATH void gmon_lane_resume(struct gmon_suspension suspension)
{
	uint64_t end_ticks = suspension.lane ? gmon_ticks() : 0;

	if (end_ticks > suspension.start_ticks)
		add_own_time(suspension.lane, end_ticks - suspension.start_ticks);
	gmon_own_lane = suspension.lane;
	suspensions--;
}

static struct gmon_lane *make_lane(void)
{
	struct gmon_lane *lane = gmon_arena_new(sizeof(*lane));

	if (!lane || !gmon_lane_grow(lane))
		return NULL;
	lane->block = gmon_store_add(GMON_CHUNK_BUFFER, NULL, 0, GMON_BLOCK_SIZE);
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
		if (!site || (i == lane->capacity && !gmon_lane_grow(lane)))
			break;
		lane->frames[i] = old->frames[i];
		lane->frames[i].site = site;
		lane->depth = lane->fill.depth = i + 1;
	}
}

struct opening {
	enum gmon_site_kind first_hook;
	struct gmon_lane *lane;
};

static void open_with_latch(void *argument)
{
	struct opening *opening = argument;
	struct gmon_thread *thread = gmon_self;

	has_failed = true;
	if (!gmon_account_open(&thread->account) || !gmon_trace_open(opening->first_hook))
		return;
	if (thread->lane)
		gmon_blocks_put_away(thread->lane);
	else
		thread->lane = make_lane();

	struct gmon_lane *lane = thread->lane;

	if (!lane)
		return;
	*lane = (struct gmon_lane){ .frames = lane->frames,
				    .capacity = lane->capacity,
				    .block = lane->block,
				    .plugin_stack = lane->plugin_stack };
	gmon_trace_set_rules(lane);
	if (before_fork)
		take_over_calls(lane, before_fork);
	gmon_lane_measure_wait(lane);
	lane->written = lane->now;
	gmon_blocks_start(lane);
	opening->lane = lane;
	has_failed = false;
}

GMON_HOOK_PATH struct gmon_lane *gmon_lane_open(enum gmon_site_kind first_hook)
{
	struct opening opening = { first_hook, NULL };

	/* The gate of a module that has been finished stays open. */
	if (suspensions || has_failed || !gmon_count_is_tracing() || !gmon_thread_self())
		return NULL;

	gmon_sigset mask = gmon_signals_block();

	/* A signal handler's traced call may have come first. */
	if (!gmon_own_lane) {
		gmon_latch_call(open_with_latch, &opening);
		gmon_own_lane = opening.lane;
	}
	gmon_signals_restore(mask);
	return gmon_own_lane;
}

void gmon_lane_sample(struct gmon_lane *lane, uintptr_t sp, uint64_t cpu_ns)
{
	const struct gmon_frame *top = lane->frames + lane->depth - 1;
	struct gmon_block *block = lane->block;

	if (block->quiet_ticks != lane->now.ticks)
		block->quiet_cpu_ns = 0;
	block->quiet_ticks = lane->now.ticks;
	block->quiet_cpu_ns += cpu_ns;
	if (lane->busy || !top->jump_target)
		return;
	if (sp <= top->slot && gmon_is_readable(top->slot) &&
	    *(const uintptr_t *)top->slot == top->return_address)
		lane->callee_ticks = gmon_ticks();
}

void gmon_lane_forget(void)
{
	if (gmon_own_lane)
		before_fork = gmon_own_lane;
	gmon_own_lane = NULL;
	has_failed = false;
}
