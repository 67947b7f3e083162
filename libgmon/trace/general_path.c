/* SPDX-License-Identifier: MIT */
#include "trace/general_path.h"

#include "trace/events/events.h"
#include "trace/fentry.h"
#include "trace/locate.h"
#include "trace/stack_switch.h"

/* Mutual tail recursion takes no stack, so it must not take more open calls than this. */
enum { LONGEST_TAIL_CHAIN = 16 };

/* A *chain* is calls with one entry_sp, each inlined into or jumped to from the one before. */
GMON_HOOK_PATH static uint32_t end_of_chain(const struct gmon_open_calls *calls, uint32_t depth,
					    uintptr_t entry_sp)
{
	while (depth < calls->depth && calls->items[depth].entry_sp == entry_sp)
		depth++;
	return depth;
}

/*
 * Whether the chain's last call has jumped to the entry.  The entry may also be the next call from
 * the same place, after a jump to code without hooks.
 */
GMON_HOOK_PATH static bool is_tail_call(const struct gmon_open_call *first,
					const struct gmon_open_call *last,
					const struct gmon_hook_event *entry)
{
	if (!last->jump_target || last->return_address != entry->return_address)
		return false;
	return entry->site->address - last->jump_target < GMON_PROLOGUE_SIZE ||
	       entry->site->kind == GMON_SITE_LIBC ||
	       (entry->site != first->site && gmon_follows_direct_call(entry->return_address));
}

/* Ends the calls that the entry shows to be over, so that its caller is the innermost. */
GMON_HOOK_PATH static void unwind_to_caller(const struct gmon_update *update, uint32_t outside)
{
	struct gmon_open_calls *calls = &update->thread->calls;
	uint32_t end = end_of_chain(calls, outside, update->hook->entry_sp);

	if (end == outside ||
	    !is_tail_call(&calls->items[outside], &calls->items[end - 1], update->hook)) {
		gmon_drop_calls(update, outside);
		return;
	}
	gmon_drop_calls(update, end);
	calls->items[end - 1].jump_target = 0;
	update->thread->buffer.block->jump_word_count = 0;
	if (end - outside >= LONGEST_TAIL_CHAIN)
		gmon_end_calls(update, end - 1, GMON_WORD_EXIT);
}

GMON_HOOK_PATH static void refresh_filter(const struct gmon_update *update)
{
	struct gmon_thread_filter *filter = &update->thread->filter;

	if (filter->calls_until_name_check && !--filter->calls_until_name_check)
		gmon_filter_check_name(filter);
	if (!gmon_filter_pause_has_changed(filter))
		return;
	filter->is_in_pause = !filter->is_in_pause;
	gmon_thread_trace_set_limits(update->thread);
	if (filter->is_in_pause && filter->is_chosen) {
		gmon_update_clock(update);
		gmon_events_note(update->thread, GMON_WORD_PAUSE, NULL);
	}
}

GMON_HOOK_PATH static void push_call(const struct gmon_update *update)
{
	struct gmon_thread_trace *thread = update->thread;
	const struct gmon_hook_event *entry = update->hook;
	uint32_t depth = thread->calls.depth;

	gmon_update_clock(update);
	if (!gmon_events_catch_up(thread) || !gmon_thread_trace_make_room(thread, depth + 1)) {
		gmon_trace_lose_call();
		return;
	}
	if (update->is_outermost && thread->stacks.empty.first == depth)
		gmon_stacks_push(&thread->stacks, &thread->calls, entry->entry_sp);
	gmon_open_calls_push(&thread->calls, entry->site, entry->entry_sp, entry->return_address,
			     &thread->clock.now);
	if (entry->text) {
		gmon_copy_text(thread->buffer.subject, entry->text, sizeof(thread->buffer.subject));
		thread->buffer.subject_depth = *entry->text ? depth + 1 : 0;
	}
	gmon_events_enter(thread);
}

GMON_HOOK_PATH static void enter(const struct gmon_update *update, uint32_t outside)
{
	struct gmon_thread_trace *thread = update->thread;
	const struct gmon_hook_event *entry = update->hook;
	bool is_libc = entry->site->kind == GMON_SITE_LIBC;

	unwind_to_caller(update, outside);
	refresh_filter(update);
	/* A call of libc has a text, if only an empty one, when GMON_TRACE_LIBC asks for it. */
	if (gmon_filter_wants(&thread->filter, entry->site, thread->calls.depth) &&
	    (!is_libc || entry->text))
		push_call(update);
	else if (is_libc)
		gmon_skipped_call_charge(&thread->skipped, &thread->clock.now,
					 thread->skipped.filtered_ticks);
	else
		gmon_thread_trace_leave_out(thread, entry->entry_sp, !update->is_outermost);
}

/* If every call is traced, one that returns without being open was on a stack that got lost. */
GMON_HOOK_PATH static void check_stray_exit(const struct gmon_update *update)
{
	const struct gmon_thread_stacks *stacks = &update->thread->stacks;

	if (gmon_trace_has_left_out || !update->hook->return_address)
		return;

	enum gmon_stack_kind kind = update->is_outermost || !stacks->count ?
					    stacks->empty.id.kind :
					    stacks->items[stacks->count - 1].id.kind;

	if (kind == GMON_STACK_COROUTINE ||
	    (kind != GMON_STACK_THREAD && gmon_has_suspended_stacks))
		gmon_trace_flag(GMON_TRACE_LOST_STACK);
}

GMON_HOOK_PATH static void leave(const struct gmon_update *update, uint32_t outside)
{
	struct gmon_thread_trace *thread = update->thread;
	const struct gmon_hook_event *exit = update->hook;
	struct gmon_open_call *calls = thread->calls.items;
	uint32_t end = end_of_chain(&thread->calls, outside, exit->entry_sp);

	gmon_drop_calls(update, end);
	while (exit->function && end > outside && calls[end - 1].site->function != exit->function)
		end--;
	if (end == outside) {
		check_stray_exit(update);
	} else if (exit->jump_target) {
		gmon_update_clock(update);
		calls[end - 1].jump_target = exit->jump_target;
		thread->buffer.block->jump_word_count = thread->buffer.block->word_count;
	} else {
		/* An inlined function ends only itself, and what was inlined into it. */
		bool is_inlined = exit->function && calls[end - 1].site->is_inlined;

		gmon_end_calls(update, is_inlined ? end - 1 : outside, GMON_WORD_EXIT);
	}
}

GMON_HOOK_PATH static void mark(const struct gmon_update *update, uint32_t outside)
{
	struct gmon_thread_trace *thread = update->thread;
	const char *text = update->hook->text;

	gmon_drop_calls(update, outside);
	if (thread->filter.calls_until_name_check)
		gmon_filter_check_name(&thread->filter);
	if (text ? !thread->filter.is_chosen || *thread->filter.pauses : !thread->calls.depth)
		return;
	gmon_update_clock(update);
	gmon_events_note(thread, text ? GMON_WORD_MARK : GMON_WORD_TIME, text);
}

GMON_HOOK_PATH void gmon_general_path_apply(struct gmon_thread_trace *thread,
					    const struct gmon_hook_event *hook)
{
	struct gmon_update update = { thread, hook, hook->is_queued ? hook->ticks : gmon_ticks(),
				      false };
	struct gmon_moment *now = &thread->clock.now;
	uint64_t overhead_before = now->overhead_ticks;
	uint32_t outside = gmon_locate_hook(&update);

	if (outside == GMON_NO_DEPTH)
		return;
	if (hook->kind == GMON_HOOK_ENTRY)
		enter(&update, outside);
	else if (hook->kind == GMON_HOOK_EXIT)
		leave(&update, outside);
	else
		mark(&update, outside);
	/* Where fast paths write events, only their cost is calibrated, so this is timed. */
	if (thread->limits.words && !hook->is_queued) {
		uint64_t taken = gmon_ticks() - update.ticks;

		/* Work that takes longer has had a wait in it, or has been timed already. */
		if (taken < thread->clock.long_gap_ticks &&
		    overhead_before + taken > now->overhead_ticks)
			now->overhead_ticks = overhead_before + taken;
	}
}

GMON_HOOK_PATH void gmon_general_path_end_thread(struct gmon_thread_trace *thread)
{
	static const struct gmon_hook_event no_hook;
	struct gmon_update update = { thread, &no_hook, gmon_ticks(), false };
	bool had_calls = thread->calls.depth;

	gmon_stacks_trim(&thread->stacks, &thread->calls);
	gmon_switch_away(&update, 0);
	gmon_drop_calls(&update, 0);
	/* If their end was guessed, this tells the reader how much later it may have been. */
	if (had_calls && thread->clock.now.ticks < update.ticks) {
		gmon_update_clock(&update);
		gmon_events_note(thread, GMON_WORD_TIME, NULL);
	}
	thread->buffer.block->has_ended = true;
}
