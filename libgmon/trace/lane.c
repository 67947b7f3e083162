/* SPDX-License-Identifier: MIT */
#include "trace/lane.h"

#include <sys/prctl.h>

#include "arena.h"
#include "gates.h"
#include "latch.h"
#include "settings.h"
#include "store.h"
#include "thread.h"
#include "trace/blocks.h"
#include "trace/events.h"
#include "trace/gaps.h"
#include "trace/suspension.h"
#include "trace/trace.h"

enum {
	FIRST_CAPACITY = 60,
	/* Threads are named just after they start, as a rule. */
	EAGER_CHOICES = 1024,
	CALLS_BETWEEN_CHOICES = 256,
};

GMON_THREAD_LOCAL struct gmon_lane *gmon_own_lane;
static GMON_THREAD_LOCAL bool has_failed;
static GMON_THREAD_LOCAL const struct gmon_lane *before_fork;

GMON_HOOK_PATH void gmon_lane_set_limits(struct gmon_lane *lane)
{
	uint32_t depth = lane->capacity < lane->most_depth ? lane->capacity : lane->most_depth;
	bool is_quick = gmon_trace_is_plain && lane->epoch == gmon_trace_epoch;

	lane->quick_limit = is_quick ? GMON_BLOCK_WORDS - GMON_LARGEST_EVENT : 0;
	lane->cycles_limit = gmon_ticks_clock == GMON_TICKS_CYCLES ? lane->quick_limit : 0;
	lane->quick_depth = lane->calls_before_choice || lane->is_in_pause ? 0 : depth;
	lane->skipped_depth = lane->quick_depth ? lane->most_depth : UINT32_MAX;
	lane->brief_ticks = lane->measured_gap_ticks < GMON_BRIEF_TICKS ? lane->measured_gap_ticks :
									  GMON_BRIEF_TICKS;
}

/* Volatile, or the compiler would call memcpy. */
GMON_HOOK_PATH static void copy_words(void *to, const void *from, size_t size)
{
	typedef uintptr_t word __attribute__((may_alias));

	for (size_t i = 0; i < size / sizeof(word); i++)
		((volatile word *)to)[i] = ((const word *)from)[i];
}

GMON_HOOK_PATH bool gmon_lane_grow(struct gmon_lane *lane)
{
	uint32_t capacity = lane->capacity ? 4 * lane->capacity : FIRST_CAPACITY;

	if (capacity > GMON_DEEPEST_TRACE)
		capacity = GMON_DEEPEST_TRACE;

	struct gmon_frame *frames = gmon_arena_new((capacity + GMON_SENTINELS) * sizeof(*frames));

	if (!frames)
		return false;
	copy_words(frames + GMON_SENTINELS, lane->frames, lane->capacity * sizeof(*frames));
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

/* Lanes that were retired longest ago are used again, so that they take no more than this. */
GMON_HOOK_PATH static struct gmon_lane *find_spare(struct gmon_lane *lane)
{
	enum { MOST_RETIRED = 4096 };
	struct gmon_lane *spare = lane->retired_count < MOST_RETIRED ?
					  gmon_arena_new(sizeof(*lane)) :
					  NULL;

	lane->retired_count += spare != NULL;
	return spare ? spare : lane->next_retired;
}

/* The lane and those that were retired before it are a ring, in which the oldest comes next. */
GMON_HOOK_PATH struct gmon_lane *gmon_lane_retire(struct gmon_lane *lane)
{
	struct gmon_lane *heir = find_spare(lane);

	if (!heir)
		return lane;

	struct gmon_lane *oldest = heir == lane->next_retired ? heir->next_retired :
				   lane->next_retired	      ? lane->next_retired :
								lane;

	copy_words(heir, lane, sizeof(*lane));
	heir->next_retired = oldest;
	lane->next_retired = heir;
	lane->is_retired = true;
	lane->queue = NULL;
	lane->queued = 1;
	return gmon_self->lane = gmon_own_lane = heir;
}

static struct gmon_lane *make_lane(void)
{
	/* With room for what the hook of a retired lane may still write. */
	size_t size = GMON_BLOCK_SIZE + GMON_LARGEST_EVENT * sizeof(uint32_t);
	struct gmon_lane *lane = gmon_arena_new(sizeof(*lane));

	if (!lane || !gmon_lane_grow(lane))
		return NULL;
	lane->block = gmon_store_add(GMON_CHUNK_BUFFER, NULL, 0, size);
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
	opening->lane = lane;
	has_failed = false;
}

GMON_HOOK_PATH struct gmon_lane *gmon_lane_open(enum gmon_site_kind first_hook)
{
	struct opening opening = { first_hook, NULL };

	/* The gate of a module that has been finished stays open. */
	if (gmon_trace_is_suspended() || has_failed || !gmon_is_tracing || !gmon_thread_self())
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

void gmon_lane_forget(void)
{
	if (gmon_own_lane)
		before_fork = gmon_own_lane;
	gmon_own_lane = NULL;
	has_failed = false;
}
