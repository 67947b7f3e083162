/* SPDX-License-Identifier: MIT */
#include "trace/nesting.h"

#include "altstack.h"
#include "trace/admission.h"
#include "trace/gaps.h"
#include "trace/queue.h"
#include "trace/trace.h"

/* Mutual tail recursion takes no stack, so it must take no more frames than this. */
enum { LONGEST_TAIL_CHAIN = 16 };

struct step {
	struct gmon_lane *lane;
	const struct gmon_sighting *sighting;
	uint64_t ticks; /* from before any of its work */
};

GMON_HOOK_PATH static void move_clock(struct gmon_lane *lane, uint64_t ticks)
{
	/* The events of a handler that has interrupted this hook will follow this one's. */
	if (lane->queued && gmon_queue_first_ticks(lane) < ticks)
		ticks = gmon_queue_first_ticks(lane);
	if (ticks <= lane->now.ticks)
		return;

	uint64_t gap_ticks = ticks - lane->now.ticks;

	lane->now.ticks = ticks;
	if (gap_ticks > lane->measured_gap_ticks && !lane->queued)
		gmon_gap_measure_wait(lane, gap_ticks);
}

GMON_HOOK_PATH static void take_time(const struct step *step)
{
	move_clock(step->lane, step->ticks);
}

/*
 * How many calls are still open around code whose return address is at the slot.
 * Without a caller nearby it is on another stack, or has a huge frame above it,
 * and then only the calls whose place it has taken are over.
 */
GMON_HOOK_PATH static uint32_t depth_by_place(const struct step *step, uintptr_t slot)
{
	enum { MOST_FAR_FRAMES = 256 };
	const struct gmon_lane *lane = step->lane;
	uint32_t alive = lane->depth, far_above = 0;

	for (uint32_t depth = alive; depth && far_above < MOST_FAR_FRAMES; depth--) {
		const struct gmon_frame *frame = &lane->frames[depth - 1];
		bool is_outside = gmon_frame_is_just_outside(frame, slot);

		if (is_outside &&
		    (step->sighting->is_late || !gmon_frame_is_overwritten(frame, slot)))
			return depth;
		if (is_outside || slot - frame->slot < GMON_NEAR_SIZE)
			alive = depth - 1;
		else
			far_above += frame->slot > slot;
	}
	return alive;
}

/* An alternate signal stack may be an array in an outer frame, so its place means nothing. */
GMON_HOOK_PATH static uint32_t depth_outside(const struct step *step, uintptr_t slot)
{
	const struct gmon_lane *lane = step->lane;
	uint32_t alive = depth_by_place(step, slot), depth = lane->depth;

	if (alive == depth || lane->frames[alive].slot - slot <= 1)
		return alive;

	struct gmon_range alternate = gmon_altstack_range();

	if (gmon_range_has(alternate, slot)) {
		while (depth > alive && gmon_range_has(alternate, lane->frames[depth - 1].slot) &&
		       !gmon_frame_is_just_outside(&lane->frames[depth - 1], slot))
			depth--;
		return depth;
	}
	return alive;
}

GMON_HOOK_PATH static void leave_down_to(const struct step *step, uint32_t depth,
					 enum gmon_word_kind kind)
{
	for (uint32_t open = step->lane->depth; open > depth; open--) {
		take_time(step);
		gmon_events_leave(step->lane, kind);
	}
}

/*
 * These calls have ended unseen, some time since the last hook.  As a guess: one
 * that made a tail call, or that a sample has found over, when last seen open.
 */
GMON_HOOK_PATH static void drop_down_to(const struct step *step, uint32_t depth)
{
	struct gmon_lane *lane = step->lane;
	uint32_t open = lane->depth;
	const struct gmon_frame *top = lane->frames + open - 1;
	bool was_seen_over = lane->seen_over_ticks > lane->now.ticks &&
			     lane->seen_over_ticks > lane->seen_open_ticks;

	if (open > depth && (top->jump_target || was_seen_over)) {
		move_clock(lane, lane->seen_open_ticks);
		lane->is_guessing = true;
		for (; open > depth && top->jump_target && lane->frames[open - 1].slot == top->slot;
		     open--)
			gmon_events_leave(lane, GMON_WORD_EXIT);
		for (; open > depth && was_seen_over; open--)
			gmon_events_leave(lane, GMON_WORD_LEFT);
		lane->is_guessing = false;
	}
	leave_down_to(step, depth, GMON_WORD_LEFT);
}

/* The calls from there on that share the slot are a chain of tail calls, or inlined. */
GMON_HOOK_PATH static uint32_t end_of_chain(const struct gmon_lane *lane, uint32_t depth,
					    uintptr_t slot)
{
	while (depth < lane->depth && lane->frames[depth].slot == slot)
		depth++;
	return depth;
}

/* It may also be the next call from the same place, after one that had no hooks. */
GMON_HOOK_PATH static bool is_tail_call(const struct gmon_frame *first,
					const struct gmon_frame *last,
					const struct gmon_sighting *entry)
{
	if (!last->jump_target || last->return_address != entry->return_address)
		return false;
	return entry->site->address - last->jump_target < GMON_PROLOGUE_SIZE ||
	       entry->site->kind == GMON_SITE_LIBC ||
	       (entry->site != first->site && gmon_follows_direct_call(entry->return_address));
}

GMON_HOOK_PATH static void find_caller(const struct step *step)
{
	struct gmon_lane *lane = step->lane;
	const struct gmon_sighting *entry = step->sighting;
	uint32_t outside = depth_outside(step, entry->slot - entry->site->is_inlined);
	uint32_t end = end_of_chain(lane, outside, entry->slot);

	if (end == outside ||
	    !is_tail_call(&lane->frames[outside], &lane->frames[end - 1], entry)) {
		drop_down_to(step, outside);
		return;
	}
	drop_down_to(step, end);
	lane->frames[end - 1].jump_target = 0;
	lane->block->jump_word_count = 0;
	if (end - outside >= LONGEST_TAIL_CHAIN)
		leave_down_to(step, end - 1, GMON_WORD_EXIT);
}

GMON_HOOK_PATH static void keep_detail(struct gmon_lane *lane, const char *text)
{
	size_t length = 0;

	for (; text && length < GMON_LONGEST_TEXT && text[length]; length++)
		((volatile char *)lane->detail)[length] = text[length];
	lane->detail[length] = '\0';
	lane->detail_depth = length ? lane->depth : 0;
}

GMON_HOOK_PATH static void note_pause(const struct step *step)
{
	struct gmon_lane *lane = step->lane;

	lane->is_in_pause = !lane->is_in_pause;
	gmon_lane_set_limits(lane);
	if (!lane->is_in_pause || !lane->is_chosen)
		return;
	take_time(step);
	gmon_events_note(lane, GMON_WORD_PAUSE, NULL);
}

GMON_HOOK_PATH static void enter(const struct step *step)
{
	struct gmon_lane *lane = step->lane;
	const struct gmon_sighting *entry = step->sighting;

	find_caller(step);
	if (lane->calls_before_choice && !--lane->calls_before_choice)
		gmon_lane_choose(lane);
	if (gmon_lane_has_pause_changed(lane))
		note_pause(step);
	if (!gmon_lane_wants(lane, entry->site) ||
	    (entry->site->kind == GMON_SITE_LIBC && !entry->text)) {
		gmon_lane_estimate_own(lane, lane->skipped_ticks);
		return;
	}

	uint32_t depth = lane->depth;

	take_time(step);
	if (!gmon_events_catch_up(lane) ||
	    (depth >= lane->capacity && (depth >= GMON_DEEPEST_TRACE || !gmon_lane_grow(lane)))) {
		gmon_trace_lose_call();
		return;
	}
	gmon_nesting_push(lane, depth, entry->site, entry->slot, entry->return_address);
	if (entry->site->kind == GMON_SITE_LIBC)
		keep_detail(lane, entry->text);
	gmon_events_enter(lane);
}

GMON_HOOK_PATH static void leave(const struct step *step)
{
	struct gmon_lane *lane = step->lane;
	const struct gmon_sighting *exit = step->sighting;
	uint32_t outside = depth_outside(step, exit->slot);
	uint32_t end = end_of_chain(lane, outside, exit->slot);

	drop_down_to(step, end);
	if (end == outside)
		return;
	if (exit->jump_target) {
		take_time(step);
		lane->frames[end - 1].jump_target = exit->jump_target;
		lane->block->jump_word_count = lane->block->word_count;
		return;
	}
	/* An inlined function ends only itself, and what was inlined into it. */
	if (exit->function) {
		while (end > outside && lane->frames[end - 1].site->function != exit->function)
			end--;
		if (end == outside)
			return;
		if (lane->frames[end - 1].site->is_inlined)
			outside = end - 1;
	}
	leave_down_to(step, outside, GMON_WORD_EXIT);
}

GMON_HOOK_PATH static void mark(const struct step *step)
{
	struct gmon_lane *lane = step->lane;

	/* A traced function may have jumped here. */
	uintptr_t slot = step->sighting->slot;
	const struct gmon_frame *top = lane->frames + lane->depth - 1;

	if (top->slot != slot || top->return_address != step->sighting->return_address)
		drop_down_to(step, depth_outside(step, slot));
	if (lane->calls_before_choice)
		gmon_lane_choose(lane);
	if (step->sighting->text ? !lane->is_chosen || *lane->is_paused : !lane->depth)
		return;
	take_time(step);
	gmon_events_note(lane, step->sighting->text ? GMON_WORD_MARK : GMON_WORD_TIME,
			 step->sighting->text);
}

GMON_HOOK_PATH void gmon_nesting_apply(struct gmon_lane *lane, const struct gmon_sighting *sighting)
{
	struct step step = { lane, sighting, sighting->is_late ? sighting->ticks : gmon_ticks() };
	uint64_t own_ticks = lane->now.own_ticks;

	if (sighting->kind == GMON_SAW_ENTRY)
		enter(&step);
	else if (sighting->kind == GMON_SAW_EXIT)
		leave(&step);
	else if (sighting->kind == GMON_SAW_MARK)
		mark(&step);
	/* Where most events take the quick way, that is the one whose cost is calibrated. */
	if (lane->quick_limit && !sighting->is_late) {
		uint64_t taken = gmon_ticks() - step.ticks;

		/* What takes longer is a wait, or has been timed already. */
		if (taken < lane->long_gap_ticks && own_ticks + taken > lane->now.own_ticks)
			lane->now.own_ticks = own_ticks + taken;
	}
}

GMON_HOOK_PATH void gmon_nesting_leave_all(struct gmon_lane *lane)
{
	static const struct gmon_sighting nothing;

	drop_down_to(&(struct step){ lane, &nothing, gmon_ticks() }, 0);
	lane->block->has_ended = true;
}
