/* SPDX-License-Identifier: MIT */
#include "trace/locate.h"

#include "trace/stack_switch.h"
#include "trace/stacks/thread_stacks.h"

/* Of the calls that a walk has passed; with these, a later one from deeper in can stop early. */
enum { MOST_LEARNT = 4 };

#define NOT_FOUND UINT32_MAX

/* The open calls of one stack, the outermost first. */
struct calls {
	const struct gmon_frame *frames;
	uint32_t count;
};

struct search {
	struct gmon_walk walk;
	bool has_met_vacant;
	uint32_t passed_count;
	struct passed {
		uintptr_t slot, return_address;
	} passed[MOST_LEARNT];
};

GMON_HOOK_PATH static struct calls calls_on(const struct gmon_lane *lane, uint32_t index)
{
	uint32_t first = lane->stacks[index].first;
	uint32_t end = index + 1 < lane->stack_count ? lane->stacks[index + 1].first : lane->depth;

	return (struct calls){ lane->frames + first, end - first };
}

/* An inlined call is inside the one whose slot it has, and so is a mark that was jumped to. */
GMON_HOOK_PATH static bool shares_slot(const struct gmon_sighting *sighting)
{
	return sighting->kind == GMON_SAW_MARK || (sighting->site && sighting->site->is_inlined);
}

GMON_HOOK_PATH static bool is_call(const struct gmon_frame *frame, uintptr_t slot,
				   uintptr_t return_address)
{
	return frame->slot == slot &&
	       (!frame->return_address || !return_address ||
		gmon_code_address(frame->return_address) == gmon_code_address(return_address));
}

/* How many of the calls have their slots at the address or above. */
GMON_HOOK_PATH static uint32_t count_from(struct calls calls, uintptr_t address)
{
	while (calls.count && calls.frames[calls.count - 1].slot < address)
		calls.count--;
	return calls.count;
}

GMON_HOOK_PATH static uint32_t count_by_address(struct calls calls,
						const struct gmon_sighting *sighting)
{
	return count_from(calls, sighting->slot + !shares_slot(sighting));
}

/* These return how many of the calls are around the hook, or NOT_FOUND. */

GMON_HOOK_PATH static uint32_t find_without_walk(struct calls calls,
						 const struct gmon_sighting *sighting)
{
	calls.count = count_from(calls, sighting->slot);
	if (calls.count &&
	    is_call(&calls.frames[calls.count - 1], sighting->slot, sighting->return_address))
		return count_by_address(calls, sighting);

	uint32_t count = count_from(calls, sighting->slot + 1);

	return count && !sighting->is_late &&
			       gmon_is_known_inside(&calls.frames[count - 1], sighting->slot,
						    sighting->return_address) ?
		       count :
		       NOT_FOUND;
}

GMON_HOOK_PATH static void pass(struct search *search, uintptr_t slot, uintptr_t return_address)
{
	if (search->passed_count == MOST_LEARNT)
		return;
	search->passed[search->passed_count].slot = slot;
	search->passed[search->passed_count++].return_address = return_address;
}

GMON_HOOK_PATH static uint32_t learn_inside(const struct search *search, struct calls calls)
{
	const struct gmon_frame *frame = &calls.frames[calls.count - 1];

	for (const struct passed *call = search->passed;
	     call < search->passed + search->passed_count && call->slot < frame->slot; call++)
		gmon_call_learn(gmon_key_inside(frame, call->slot, call->return_address));
	return calls.count;
}

/* If it finds none, the search has the stack's end, or has met the vacant stack if given that. */
GMON_HOOK_PATH static uint32_t find_by_walk(struct search *search, struct calls calls,
					    const struct gmon_sighting *sighting,
					    const struct gmon_lane_stack *vacant)
{
	search->has_met_vacant = false;
	search->passed_count = 0;
	pass(search, sighting->slot, sighting->return_address);
	gmon_walk_start(&search->walk, &sighting->position);
	do {
		uintptr_t slot = search->walk.at.sp - sizeof(slot), pc = search->walk.at.pc;

		if (slot <= sighting->slot || sighting->is_late)
			continue;
		calls.count = count_from(calls, slot);

		const struct gmon_frame *next = calls.count ? &calls.frames[calls.count - 1] : NULL;

		if (next && (is_call(next, slot, pc) || gmon_is_known_inside(next, slot, pc)))
			return learn_inside(search, calls);
		search->has_met_vacant = vacant &&
					 gmon_call_is_known(gmon_key_outermost(vacant, slot, pc));
		pass(search, slot, pc);
	} while (!search->has_met_vacant && gmon_walk_step(&search->walk));
	return NOT_FOUND;
}

/* For calls that are known to be on the hook's stack. */
GMON_HOOK_PATH static uint32_t count_around(struct calls calls,
					    const struct gmon_sighting *sighting)
{
	if (sighting->is_late)
		return count_by_address(calls, sighting);

	struct search search;
	uint32_t count = find_without_walk(calls, sighting);

	if (count == NOT_FOUND)
		count = find_by_walk(&search, calls, sighting, NULL);
	return count == NOT_FOUND ? 0 : count;
}

/* For a hook that is inside so many calls of one of the lane's stacks. */
GMON_HOOK_PATH static uint32_t return_to(struct gmon_step *step, uint32_t index, uint32_t count)
{
	struct gmon_lane *lane = step->lane;
	const struct gmon_lane_stack *stack = &lane->stacks[index];

	/* Those of a handler that has jumped out may lie below the stack pointer. */
	if (index + 1 < lane->stack_count &&
	    lane->stacks[lane->stack_count - 1].kind != GMON_STACK_SIGNAL)
		gmon_drop_overwritten(step, stack[1].first);
	gmon_switch_away(step, index + 1);
	step->is_outermost = !count;
	if (step->is_outermost)
		gmon_copy_words(&lane->vacant, stack, sizeof(*stack));
	return stack->first + count;
}

/* Whether a thread that is on the one stack cannot also be on the other. */
GMON_HOOK_PATH static bool are_siblings(const struct gmon_lane_stack *one,
					const struct gmon_lane_stack *other)
{
	if (one->kind == GMON_STACK_SIGNAL || other->kind == GMON_STACK_SIGNAL)
		return false;
	return (one->kind == GMON_STACK_COROUTINE && other->kind == GMON_STACK_COROUTINE) ||
	       (one->origin && one->origin == other->origin);
}

/* How many of the lane's stacks stay around the vacant one. */
GMON_HOOK_PATH static uint32_t count_kept(const struct gmon_lane *lane)
{
	const struct gmon_lane_stack *vacant = &lane->vacant;
	uint32_t count = 0;

	while (vacant->kind != GMON_STACK_THREAD && count < lane->stack_count &&
	       !are_siblings(&lane->stacks[count], vacant))
		count++;
	/* Beyond code without rules the stack may go on, but only upwards. */
	while (vacant->kind == GMON_STACK_UNKNOWN && count &&
	       lane->stacks[count - 1].kind != GMON_STACK_THREAD &&
	       lane->stacks[count - 1].first_slot < vacant->base)
		count--;
	return count;
}

/* Otherwise they are of a coroutine that was given up, and whose stack has been used again. */
GMON_HOOK_PATH static bool are_alive(struct calls calls, uint32_t count_around_hook,
				     const struct gmon_step *step)
{
	const struct gmon_sighting *sighting = step->sighting;
	const struct gmon_frame *top = &calls.frames[calls.count - 1];

	if (count_around_hook)
		return true;
	if (sighting->kind == GMON_SAW_EXIT &&
	    is_call(calls.frames, sighting->slot, sighting->return_address))
		return true;
	/* These have just returned, from a switch that they made by a tail call. */
	return top->jump_target && top->slot == calls.frames->slot &&
	       step->lane->vacant.kind != GMON_STACK_SIGNAL;
}

/* Returns NOT_FOUND unless the vacant stack has parked calls that go on. */
GMON_HOOK_PATH static uint32_t try_resuming(struct gmon_step *step)
{
	struct gmon_lane *lane = step->lane;
	struct gmon_parked *parked = gmon_parking_take(&lane->vacant, lane);

	if (!parked)
		return NOT_FOUND;

	struct calls calls = { parked->frames, parked->count };
	uint32_t count = count_around(calls, step->sighting);
	bool is_resumed = lane->is_chosen && are_alive(calls, count, step);

	if (is_resumed) {
		lane->vacant.kind = GMON_STACK_COROUTINE;
		is_resumed = gmon_switch_back(step, count_kept(lane), parked);
	}
	if (lane->is_chosen)
		parked->count = 0;
	gmon_parking_release(parked);
	return is_resumed ? return_to(step, lane->stack_count - 1, count) : NOT_FOUND;
}

/* Where no walk is possible, or there is no room for another stack, addresses must do. */
GMON_HOOK_PATH static bool must_go_by_address(const struct gmon_step *step)
{
	const struct gmon_lane *lane = step->lane;
	const struct gmon_site *site = step->sighting->site;

	if (!lane->stack_count || lane->vacant.kind == GMON_STACK_THREAD ||
	    step->sighting->slot > lane->stacks[lane->stack_count - 1].first_slot)
		return false;
	return lane->stack_count == GMON_MOST_STACKS ||
	       (lane->vacant.kind == GMON_STACK_UNKNOWN && site && !site->has_unwind_rules);
}

GMON_HOOK_PATH static uint32_t go_by_address(struct gmon_step *step, const struct search *search)
{
	uint32_t index = step->lane->stack_count - 1;
	struct calls calls = calls_on(step->lane, index);

	calls.count = count_by_address(calls, step->sighting);
	if (calls.count)
		learn_inside(search, calls);
	return return_to(step, index, calls.count);
}

/* For a stack that is not one of the lane's. */
GMON_HOOK_PATH static uint32_t arrive(struct gmon_step *step, const struct search *search)
{
	struct gmon_lane *lane = step->lane;

	/* A function that jumps to its exit hook frees its slot first, unless calls push. */
	if (GMON_CALL_PUSHES > 0 || lane->vacant.kind != GMON_STACK_SIGNAL)
		gmon_drop_overwritten(step, 0);

	uint32_t depth = try_resuming(step);

	if (depth != NOT_FOUND)
		return depth;
	if (must_go_by_address(step))
		return go_by_address(step, search);
	gmon_switch_away(step, count_kept(lane));
	for (const struct passed *call = search->passed;
	     call < search->passed + search->passed_count; call++)
		gmon_call_learn(
			gmon_key_outermost(&lane->vacant, call->slot, call->return_address));
	step->is_outermost = true;
	return lane->vacant.first = lane->depth;
}

GMON_HOOK_PATH static uint32_t place_by_walk(struct gmon_step *step)
{
	struct gmon_lane *lane = step->lane;
	struct gmon_lane_stack *vacant = &lane->vacant;
	struct calls innermost = lane->stack_count ? calls_on(lane, lane->stack_count - 1) :
						     (struct calls){ NULL, 0 };
	struct search search;
	uint32_t count = find_by_walk(&search, innermost, step->sighting, vacant);

	if (count != NOT_FOUND)
		return return_to(step, lane->stack_count - 1, count);

	uintptr_t base = search.has_met_vacant ? vacant->base : search.walk.at.sp;

	for (uint32_t i = lane->stack_count; i--;)
		if (lane->stacks[i].base == base)
			return return_to(step, i, count_around(calls_on(lane, i), step->sighting));
	if (!search.has_met_vacant) {
		vacant->base = base;
		vacant->origin = search.walk.is_in_module ? search.walk.at.pc : 0;
		vacant->kind = search.walk.kind;
	}
	return arrive(step, &search);
}

GMON_HOOK_PATH uint32_t gmon_place(struct gmon_step *step)
{
	struct gmon_lane *lane = step->lane;

	gmon_stacks_trim(lane);
	for (uint32_t i = lane->stack_count; i--;) {
		uint32_t count = find_without_walk(calls_on(lane, i), step->sighting);

		if (count != NOT_FOUND)
			return return_to(step, i, count);
	}
	return place_by_walk(step);
}
