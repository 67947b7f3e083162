/* SPDX-License-Identifier: MIT */
#include "trace/thread/thread_trace.h"

#include "os/arena.h"
#include "trace/events/events.h"

enum { FIRST_CAPACITY = 60 };

_Atomic uint64_t gmon_trace_epoch = 1;
bool gmon_trace_is_plain;
_Atomic bool gmon_trace_has_left_out;
GMON_THREAD_LOCAL struct gmon_lane *gmon_own_lane;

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
GMON_HOOK_PATH void gmon_copy_words(void *to, const void *from, size_t size)
{
	typedef uintptr_t word __attribute__((may_alias));

	for (size_t i = 0; i < size / sizeof(word); i++)
		((volatile word *)to)[i] = ((const word *)from)[i];
}

GMON_HOOK_PATH static bool grow(struct gmon_lane *lane)
{
	uint32_t capacity = lane->capacity ? 4 * lane->capacity : FIRST_CAPACITY;

	if (capacity > GMON_DEEPEST_TRACE)
		capacity = GMON_DEEPEST_TRACE;

	struct gmon_frame *frames = gmon_arena_new((capacity + GMON_SENTINELS) * sizeof(*frames));

	if (!frames)
		return false;
	gmon_copy_words(frames + GMON_SENTINELS, lane->frames, lane->capacity * sizeof(*frames));
	lane->frames = frames + GMON_SENTINELS;
	lane->capacity = capacity;
	gmon_lane_set_limits(lane);
	return true;
}

GMON_HOOK_PATH bool gmon_lane_make_room(struct gmon_lane *lane, uint32_t depth)
{
	while (depth > lane->capacity)
		if (depth > GMON_DEEPEST_TRACE || !grow(lane))
			return false;
	return true;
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

	gmon_copy_words(heir, lane, sizeof(*lane));
	heir->next_retired = oldest;
	lane->next_retired = heir;
	lane->is_retired = true;
	lane->queue = NULL;
	lane->queued = 1;
	return heir;
}
