/* SPDX-License-Identifier: MIT */
#include "trace/stack_switch.h"

#include "trace/events/events.h"

static uint64_t suspended_call_count;

GMON_HOOK_PATH static void set_time_of_switch(const struct gmon_update *update)
{
	struct gmon_thread_trace *thread = update->thread;

	/* If the last hook saw a tail call of untraced code, that was most likely the switch. */
	thread->buffer.is_guessing = gmon_innermost(&thread->calls)->jump_target;
	if (!thread->buffer.is_guessing)
		gmon_update_clock(update);
	/* The samples may have been of any of the stacks. */
	thread->calls.seen_open_ticks = thread->calls.seen_over_ticks = 0;
	thread->stacks.lowest_known_sp = UINTPTR_MAX;
}

/* Gives each call on the innermost stack an id, by which the reader joins its parts. */
GMON_HOOK_PATH static bool save_calls(struct gmon_thread_trace *thread,
				      const struct gmon_active_stack *stack)
{
	struct gmon_open_call *calls = thread->calls.items + stack->first;
	uint32_t count = thread->calls.depth - stack->first;

	/* The fast paths leave an earlier call's id in a new one, which its later time shows. */
	for (struct gmon_open_call *call = calls; call < calls + count; call++)
		if (!call->switch_id || call->entered.ticks != stack->resumed_ticks)
			call->switch_id =
				__atomic_add_fetch(&suspended_call_count, 1, __ATOMIC_RELAXED)
				<< GMON_PART_BITS;
	/* The block stands for the thread, since the trace itself may be retired. */
	return gmon_suspended_stack_save(&stack->id, thread->buffer.block, calls, count);
}

/* Returns whether it has set the time of the switch. */
GMON_HOOK_PATH static bool leave_stacks(const struct gmon_update *update, uint32_t kept_stacks)
{
	struct gmon_thread_trace *thread = update->thread;
	struct gmon_thread_stacks *stacks = &thread->stacks;
	bool has_time = false;

	for (; stacks->count > kept_stacks; stacks->count--) {
		const struct gmon_active_stack *stack = &stacks->items[stacks->count - 1];
		bool has_jumped_out = stack->id.kind == GMON_STACK_SIGNAL && !stacks->has_switched;

		/* Most handlers that do not return have jumped out, but some start a coroutine. */
		if (has_jumped_out)
			save_calls(thread, stack);
		if (has_jumped_out || stack->id.kind == GMON_STACK_THREAD) {
			gmon_drop_calls(update, stack->first);
			continue;
		}
		if (!has_time)
			set_time_of_switch(update);
		has_time = stacks->has_switched = true;
		if (!save_calls(thread, stack))
			gmon_trace_flag(GMON_TRACE_LOST_STACK);
		for (uint32_t depth = thread->calls.depth; depth > stack->first; depth--)
			gmon_events_suspend(thread);
	}
	return has_time;
}

GMON_HOOK_PATH void gmon_switch_away(const struct gmon_update *update, uint32_t kept_stacks)
{
	leave_stacks(update, kept_stacks);
	update->thread->buffer.is_guessing = false;
}

GMON_HOOK_PATH static void resume(struct gmon_thread_trace *thread,
				  const struct gmon_suspended_stack *suspended)
{
	struct gmon_thread_stacks *stacks = &thread->stacks;

	gmon_stacks_push(stacks, &thread->calls, suspended->calls->entry_sp);
	stacks->items[stacks->count - 1].resumed_ticks = thread->clock.now.ticks;
	stacks->has_switched = true;
	for (uint32_t i = 0; i < suspended->count; i++) {
		struct gmon_open_call *call = gmon_innermost(&thread->calls) + 1;
		uint64_t id = suspended->calls[i].switch_id;

		gmon_copy_words(call, &suspended->calls[i], sizeof(*call));
		gmon_copy_words(&call->entered, &thread->clock.now, sizeof(call->entered));
		/* The id's low bits count how often the call has been resumed. */
		call->switch_id = (id & ~(uint64_t)GMON_PART_MASK) | ((id + 1) & GMON_PART_MASK);
		gmon_events_resume(thread);
	}
}

GMON_HOOK_PATH bool gmon_switch_back(const struct gmon_update *update, uint32_t kept_stacks,
				     const struct gmon_suspended_stack *suspended)
{
	struct gmon_thread_trace *thread = update->thread;

	if (!leave_stacks(update, kept_stacks))
		set_time_of_switch(update);

	bool has_room = thread->stacks.count < GMON_MOST_STACKS && gmon_events_catch_up(thread) &&
			gmon_thread_trace_make_room(thread, thread->calls.depth + suspended->count);

	if (has_room)
		resume(thread, suspended);
	else
		gmon_trace_flag(GMON_TRACE_LOST_STACK);
	thread->buffer.is_guessing = false;
	return has_room;
}
