/* SPDX-License-Identifier: MIT */
#include "trace/locate.h"

#include "trace/stack_switch.h"
#include "trace/thread/current_trace.h"

/* So many of the frames that a walk passes are cached, so that later walks can stop early. */
enum { MOST_CACHED = 4 };

/* The open calls of one stack, the outermost first. */
struct calls {
	const struct gmon_open_call *items;
	uint32_t count;
};

struct search {
	struct gmon_walk walk;
	bool is_on_empty_stack; /* the cache has shown that the walk is on stacks.empty */
	uint32_t passed_count;
	struct passed {
		uintptr_t entry_sp, return_address;
	} passed[MOST_CACHED];
};

GMON_HOOK_PATH static struct calls calls_on(const struct gmon_thread_trace *thread, uint32_t index)
{
	const struct gmon_active_stack *stack = &thread->stacks.items[index];
	uint32_t end = index + 1 < thread->stacks.count ? stack[1].first : thread->calls.depth;

	return (struct calls){ thread->calls.items + stack->first, end - stack->first };
}

GMON_HOOK_PATH static bool is_call(const struct gmon_open_call *call, uintptr_t entry_sp,
				   uintptr_t return_address)
{
	return call->entry_sp == entry_sp &&
	       (!call->return_address || !return_address ||
		gmon_code_address(call->return_address) == gmon_code_address(return_address));
}

/* Returns how many of the calls have their entry_sp at the address or above. */
GMON_HOOK_PATH static uint32_t count_from(struct calls calls, uintptr_t address)
{
	while (calls.count && calls.items[calls.count - 1].entry_sp < address)
		calls.count--;
	return calls.count;
}

GMON_HOOK_PATH static uint32_t count_by_address(struct calls calls,
						const struct gmon_hook_event *hook)
{
	/* An inlined call, or a mark that was jumped to, is inside the call with its entry_sp. */
	bool shares_entry_sp = hook->kind == GMON_HOOK_MARK ||
			       (hook->site && hook->site->is_inlined);

	return count_from(calls, hook->entry_sp + !shares_entry_sp);
}

/* Returns how many of the calls are around the hook, or GMON_NO_DEPTH. */
GMON_HOOK_PATH static uint32_t find_without_walk(struct calls calls,
						 const struct gmon_hook_event *hook)
{
	calls.count = count_from(calls, hook->entry_sp);
	if (calls.count &&
	    is_call(&calls.items[calls.count - 1], hook->entry_sp, hook->return_address))
		return count_by_address(calls, hook);

	uint32_t count = count_from(calls, hook->entry_sp + 1);

	if (count && !hook->is_queued &&
	    gmon_is_known_inside(&calls.items[count - 1], hook->entry_sp, hook->return_address))
		return count;
	return GMON_NO_DEPTH;
}

GMON_HOOK_PATH static void pass(struct search *search, uintptr_t entry_sp, uintptr_t return_address)
{
	if (search->passed_count == MOST_CACHED)
		return;
	search->passed[search->passed_count].entry_sp = entry_sp;
	search->passed[search->passed_count++].return_address = return_address;
}

GMON_HOOK_PATH static void cache_as_inside(const struct search *search,
					   const struct gmon_open_call *outer)
{
	for (const struct passed *call = search->passed;
	     call < search->passed + search->passed_count && call->entry_sp < outer->entry_sp;
	     call++)
		gmon_walk_cache_add(gmon_key_inside(outer, call->entry_sp, call->return_address));
}

/*
 * Returns how many of the calls are around the hook.  If it returns GMON_NO_DEPTH, the walk has
 * reached the stack's end, or has turned out to be on the empty stack, which may be NULL.
 */
GMON_HOOK_PATH static uint32_t find_by_walk(struct search *search, struct calls calls,
					    const struct gmon_hook_event *hook,
					    const struct gmon_active_stack *empty)
{
	search->is_on_empty_stack = false;
	search->passed_count = 0;
	pass(search, hook->entry_sp, hook->return_address);
	gmon_walk_start(&search->walk, &hook->position);
	do {
		uintptr_t entry_sp = search->walk.at.sp - sizeof(entry_sp), pc = search->walk.at.pc;

		if (entry_sp <= hook->entry_sp || hook->is_queued)
			continue;
		calls.count = count_from(calls, entry_sp);

		const struct gmon_open_call *next = calls.count ? &calls.items[calls.count - 1] :
								  NULL;

		if (next &&
		    (is_call(next, entry_sp, pc) || gmon_is_known_inside(next, entry_sp, pc))) {
			cache_as_inside(search, next);
			return calls.count;
		}
		search->is_on_empty_stack =
			empty && gmon_walk_cache_has(gmon_key_outermost(empty, entry_sp, pc));
		pass(search, entry_sp, pc);
	} while (!search->is_on_empty_stack && gmon_walk_step(&search->walk));
	return GMON_NO_DEPTH;
}

/* Returns how many of the calls are around the hook, which is known to be on their stack. */
GMON_HOOK_PATH static uint32_t count_around(struct calls calls, const struct gmon_hook_event *hook)
{
	if (hook->is_queued)
		return count_by_address(calls, hook);

	struct search search;
	uint32_t count = find_without_walk(calls, hook);

	if (count == GMON_NO_DEPTH)
		count = find_by_walk(&search, calls, hook, NULL);
	return count == GMON_NO_DEPTH ? 0 : count;
}

/* The hook is inside so many calls of the thread's stack of that index.  Returns its depth. */
GMON_HOOK_PATH static uint32_t return_to(struct gmon_update *update, uint32_t index, uint32_t count)
{
	struct gmon_thread_stacks *stacks = &update->thread->stacks;
	const struct gmon_active_stack *stack = &stacks->items[index];

	/* The calls of a handler that has jumped out may lie below the stack pointer, unread. */
	if (index + 1 < stacks->count &&
	    stacks->items[stacks->count - 1].id.kind != GMON_STACK_SIGNAL)
		gmon_drop_overwritten_calls(update, stack[1].first);
	gmon_switch_away(update, index + 1);
	update->is_outermost = !count;
	if (update->is_outermost)
		gmon_copy_words(&stacks->empty, stack, sizeof(*stack));
	return stack->first + count;
}

/* Whether a thread that is on the one stack cannot also be on the other. */
GMON_HOOK_PATH static bool are_siblings(const struct gmon_stack_id *one,
					const struct gmon_stack_id *other)
{
	if (one->kind == GMON_STACK_SIGNAL || other->kind == GMON_STACK_SIGNAL)
		return false;
	return (one->kind == GMON_STACK_COROUTINE && other->kind == GMON_STACK_COROUTINE) ||
	       (one->origin && one->origin == other->origin);
}

/* Returns how many of the thread's stacks stay around the empty one, which it has moved to. */
GMON_HOOK_PATH static uint32_t count_kept(const struct gmon_thread_stacks *stacks)
{
	const struct gmon_stack_id *empty = &stacks->empty.id;
	uint32_t count = 0;

	while (empty->kind != GMON_STACK_THREAD && count < stacks->count &&
	       !are_siblings(&stacks->items[count].id, empty))
		count++;
	/* Beyond code without rules the stack may go on, but only upwards. */
	while (empty->kind == GMON_STACK_UNKNOWN && count &&
	       stacks->items[count - 1].id.kind != GMON_STACK_THREAD &&
	       stacks->items[count - 1].first_entry_sp < empty->base)
		count--;
	return count;
}

/*
 * Whether suspended calls go on although none is around the hook.  If not, they are of a coroutine
 * that was given up, and whose stack has been used again.
 */
GMON_HOOK_PATH static bool are_returning(struct calls calls, const struct gmon_update *update)
{
	const struct gmon_hook_event *hook = update->hook;
	const struct gmon_open_call *top = &calls.items[calls.count - 1];

	if (hook->kind == GMON_HOOK_EXIT &&
	    is_call(calls.items, hook->entry_sp, hook->return_address))
		return true;
	/* These have just returned, from a switch that they made by a tail call. */
	return top->jump_target && top->entry_sp == calls.items->entry_sp &&
	       update->thread->stacks.empty.id.kind != GMON_STACK_SIGNAL;
}

/* Returns the hook's depth, or GMON_NO_DEPTH if the empty stack has no calls that go on. */
GMON_HOOK_PATH static uint32_t try_resuming(struct gmon_update *update)
{
	struct gmon_thread_trace *thread = update->thread;
	struct gmon_thread_stacks *stacks = &thread->stacks;
	struct gmon_suspended_stack *suspended = gmon_suspended_stack_take(&stacks->empty.id,
									   thread->buffer.block);

	if (!suspended)
		return GMON_NO_DEPTH;

	struct calls calls = { suspended->calls, suspended->count };
	uint32_t count = count_around(calls, update->hook);
	bool is_resumed = thread->filter.is_chosen && (count || are_returning(calls, update));

	if (is_resumed) {
		stacks->empty.id.kind = GMON_STACK_COROUTINE;
		is_resumed = gmon_switch_back(update, count_kept(stacks), suspended);
	}
	if (thread->filter.is_chosen)
		suspended->count = 0;
	gmon_suspended_stack_release(suspended);
	return is_resumed ? return_to(update, stacks->count - 1, count) : GMON_NO_DEPTH;
}

/* Where no walk is possible, or there is no room for another stack, addresses must do. */
GMON_HOOK_PATH static bool must_go_by_address(const struct gmon_thread_stacks *stacks,
					      const struct gmon_hook_event *hook)
{
	enum gmon_stack_kind kind = stacks->empty.id.kind;

	if (!stacks->count || kind == GMON_STACK_THREAD ||
	    hook->entry_sp > stacks->items[stacks->count - 1].first_entry_sp)
		return false;
	return stacks->count == GMON_MOST_STACKS ||
	       (kind == GMON_STACK_UNKNOWN && hook->site && !hook->site->has_unwind_rules);
}

GMON_HOOK_PATH static uint32_t go_by_address(struct gmon_update *update,
					     const struct search *search)
{
	uint32_t index = update->thread->stacks.count - 1;
	struct calls calls = calls_on(update->thread, index);
	uint32_t count = count_by_address(calls, update->hook);

	if (count)
		cache_as_inside(search, &calls.items[count - 1]);
	return return_to(update, index, count);
}

/* The hook is on stacks.empty, which has none of the thread's open calls.  Returns its depth. */
GMON_HOOK_PATH static uint32_t enter_empty_stack(struct gmon_update *update,
						 const struct search *search)
{
	struct gmon_thread_stacks *stacks = &update->thread->stacks;

	/*
	 * Unless calls push, a function that jumps to its exit hook frees its frame first.  A
	 * signal may then overwrite the return address of a call whose exit is still to come.
	 */
	if (GMON_CALL_PUSHES > 0 || stacks->empty.id.kind != GMON_STACK_SIGNAL)
		gmon_drop_overwritten_calls(update, 0);

	uint32_t depth = try_resuming(update);

	if (depth != GMON_NO_DEPTH)
		return depth;
	if (must_go_by_address(stacks, update->hook))
		return go_by_address(update, search);
	gmon_switch_away(update, count_kept(stacks));
	for (const struct passed *call = search->passed;
	     call < search->passed + search->passed_count; call++)
		gmon_walk_cache_add(
			gmon_key_outermost(&stacks->empty, call->entry_sp, call->return_address));
	update->is_outermost = true;
	return stacks->empty.first = update->thread->calls.depth;
}

GMON_HOOK_PATH static uint32_t locate_by_walk(struct gmon_update *update)
{
	struct gmon_thread_trace *thread = update->thread;
	struct gmon_thread_stacks *stacks = &thread->stacks;
	struct calls innermost = stacks->count ? calls_on(thread, stacks->count - 1) :
						 (struct calls){ NULL, 0 };
	struct search search;
	uint32_t count = find_by_walk(&search, innermost, update->hook, &stacks->empty);

	if (count != GMON_NO_DEPTH)
		return return_to(update, stacks->count - 1, count);

	const struct gmon_stack_id *id = search.is_on_empty_stack ? &stacks->empty.id :
								    &search.walk.end;

	for (uint32_t i = stacks->count; i--;)
		if (stacks->items[i].id.base == id->base)
			return return_to(update, i,
					 count_around(calls_on(thread, i), update->hook));
	gmon_copy_words(&stacks->empty.id, id, sizeof(*id));
	return enter_empty_stack(update, &search);
}

GMON_HOOK_PATH uint32_t gmon_locate_hook(struct gmon_update *update)
{
	struct gmon_thread_trace *thread = update->thread;

	gmon_stacks_trim(&thread->stacks, &thread->calls);
	for (uint32_t i = thread->stacks.count; i--;) {
		uint32_t count = find_without_walk(calls_on(thread, i), update->hook);

		if (count != GMON_NO_DEPTH)
			return return_to(update, i, count);
	}
	if (!update->hook->is_queued && gmon_trace_stop_if_shared())
		return GMON_NO_DEPTH;
	return locate_by_walk(update);
}
