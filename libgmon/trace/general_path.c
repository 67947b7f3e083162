/* SPDX-License-Identifier: MIT */
#include "trace/general_path.h"

#include "trace/events/call_end.h"
#include "trace/locate.h"
#include "trace/process/process_trace.h"
#include "trace/stack_switch.h"
#include "trace/thread_start.h"

/* Mutual tail recursion takes no stack, so it must take no more frames than this. */
enum { LONGEST_TAIL_CHAIN = 16 };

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

GMON_HOOK_PATH static void find_caller(struct gmon_step *step)
{
	struct gmon_lane *lane = step->lane;
	const struct gmon_sighting *entry = step->sighting;
	uint32_t outside = gmon_place(step);
	uint32_t end = end_of_chain(lane, outside, entry->slot);

	if (end == outside ||
	    !is_tail_call(&lane->frames[outside], &lane->frames[end - 1], entry)) {
		gmon_drop_down_to(step, outside);
		return;
	}
	gmon_drop_down_to(step, end);
	lane->frames[end - 1].jump_target = 0;
	lane->block->jump_word_count = 0;
	if (end - outside >= LONGEST_TAIL_CHAIN)
		gmon_leave_down_to(step, end - 1, GMON_WORD_EXIT);
}

GMON_HOOK_PATH static void keep_detail(struct gmon_lane *lane, const char *text)
{
	size_t length = 0;

	for (; text && length < GMON_LONGEST_TEXT && text[length]; length++)
		((volatile char *)lane->detail)[length] = text[length];
	lane->detail[length] = '\0';
	lane->detail_depth = length ? lane->depth : 0;
}

GMON_HOOK_PATH static void note_pause(const struct gmon_step *step)
{
	struct gmon_lane *lane = step->lane;

	lane->is_in_pause = !lane->is_in_pause;
	gmon_lane_set_limits(lane);
	if (!lane->is_in_pause || !lane->is_chosen)
		return;
	gmon_step_take_time(step);
	gmon_events_note(lane, GMON_WORD_PAUSE, NULL);
}

GMON_HOOK_PATH static void enter(struct gmon_step *step)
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
		if (entry->site->kind == GMON_SITE_LIBC)
			gmon_lane_estimate_own(lane, lane->skipped_ticks);
		else
			gmon_nesting_leave_out(lane, entry->slot, !step->is_outermost);
		return;
	}

	uint32_t depth = lane->depth;

	gmon_step_take_time(step);
	if (!gmon_events_catch_up(lane) || !gmon_lane_make_room(lane, depth + 1)) {
		gmon_trace_lose_call();
		return;
	}
	if (step->is_outermost && lane->vacant.first == depth)
		gmon_stacks_occupy(lane, entry->slot);
	gmon_nesting_push(lane, depth, entry->site, entry->slot, entry->return_address);
	if (entry->site->kind == GMON_SITE_LIBC)
		keep_detail(lane, entry->text);
	gmon_events_enter(lane);
}

/* If every call is traced, one that returns without being open was on a stack that got lost. */
GMON_HOOK_PATH static void check_stray_exit(const struct gmon_step *step)
{
	const struct gmon_lane *lane = step->lane;

	if (gmon_trace_has_left_out || !step->sighting->return_address)
		return;

	enum gmon_stack_kind kind = step->is_outermost || !lane->stack_count ?
					    lane->vacant.kind :
					    lane->stacks[lane->stack_count - 1].kind;

	if (kind == GMON_STACK_COROUTINE || (kind != GMON_STACK_THREAD && gmon_has_parked))
		gmon_trace_lose_stack();
}

GMON_HOOK_PATH static void leave(struct gmon_step *step)
{
	struct gmon_lane *lane = step->lane;
	const struct gmon_sighting *exit = step->sighting;
	uint32_t outside = gmon_place(step);
	uint32_t end = end_of_chain(lane, outside, exit->slot);

	gmon_drop_down_to(step, end);
	if (end == outside) {
		check_stray_exit(step);
		return;
	}
	if (exit->jump_target) {
		gmon_step_take_time(step);
		lane->frames[end - 1].jump_target = exit->jump_target;
		lane->block->jump_word_count = lane->block->word_count;
		return;
	}
	/* An inlined function ends only itself, and what was inlined into it. */
	if (exit->function) {
		while (end > outside && lane->frames[end - 1].site->function != exit->function)
			end--;
		if (end == outside) {
			check_stray_exit(step);
			return;
		}
		if (lane->frames[end - 1].site->is_inlined)
			outside = end - 1;
	}
	gmon_leave_down_to(step, outside, GMON_WORD_EXIT);
}

GMON_HOOK_PATH static void mark(struct gmon_step *step)
{
	struct gmon_lane *lane = step->lane;

	gmon_drop_down_to(step, gmon_place(step));
	if (lane->calls_before_choice)
		gmon_lane_choose(lane);
	if (step->sighting->text ? !lane->is_chosen || *lane->is_paused : !lane->depth)
		return;
	gmon_step_take_time(step);
	gmon_events_note(lane, step->sighting->text ? GMON_WORD_MARK : GMON_WORD_TIME,
			 step->sighting->text);
}

GMON_HOOK_PATH void gmon_nesting_apply(struct gmon_lane *lane, const struct gmon_sighting *sighting)
{
	struct gmon_step step = { lane, sighting,
				  sighting->is_late ? sighting->ticks : gmon_ticks(), false };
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
	struct gmon_step step = { lane, &nothing, gmon_ticks(), false };
	bool had_calls = lane->depth;

	gmon_stacks_trim(lane);
	gmon_switch_away(&step, 0);
	gmon_drop_down_to(&step, 0);
	/* If their end was guessed, this tells the reader how much later it may have been. */
	if (had_calls && lane->now.ticks < step.ticks) {
		gmon_step_take_time(&step);
		gmon_events_note(lane, GMON_WORD_TIME, NULL);
	}
	lane->block->has_ended = true;
}
