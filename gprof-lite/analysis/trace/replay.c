/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/replay.h"

/* Returns how many of the thread's blocks start before the time. */
static size_t blocks_until(const struct traced_thread *thread, double time_ns)
{
	size_t count = 0;

	while (count < thread->stream.length &&
	       traced_time_ns(thread->process, thread->stream.items[count].start_ticks) < time_ns)
		count++;
	return count;
}

void replay_init(struct replay *replay, const struct traces *traces,
		 const struct traced_thread *thread, size_t last_blocks)
{
	const struct traced_process *process = thread->process;
	const struct function_list *functions = traces->functions;
	struct replay_limits limits = traced_limits(traces, process);
	struct stream stream = thread->stream;
	bool is_narrowed = functions->roots->length || limits.depth < UINT32_MAX;
	size_t first = blocks_until(thread, limits.range.since_ns),
	       end = blocks_until(thread, limits.range.until_ns);

	first -= first > 0;
	if (end > first && end - first > last_blocks)
		first = end - last_blocks;
	/* A block lists only so many open calls, and a filter must know them all. */
	if (is_narrowed)
		first = 0;
	stream.items += first;
	stream.length -= first;
	*replay = (struct replay){
		.thread = thread,
		.functions = functions->items,
		.limits = limits,
		.guessed_ns = -INFINITY,
		.shows_all = !functions->roots->length,
		.is_in_range = limits.range.since_ns == -INFINITY,
		.numbered = process->functions,
		.tick_ns = process->tick_ns,
		.is_unfiltered = !is_narrowed && !functions->has_hidden &&
				 limits.range.until_ns == INFINITY,
	};
	event_reader_init(&replay->reader, stream);
}

void replay_fini(struct replay *replay)
{
	if (replay->thread)
		*replay->thread->replayed = (struct replayed_time){ replay->spent,
								    replay->doubtful };
	event_reader_fini(&replay->reader);
	free(replay->calls.items);
}

/* Adds as much of the stretch up to the time as lies in the range. */
static void pass(struct replay *replay, double time_ns, double own_ns, double wait_ns)
{
	double whole_ns = time_ns - replay->time_ns;
	double part_ns = fmin(time_ns, replay->limits.range.until_ns) -
			 fmax(replay->time_ns, replay->limits.range.since_ns);
	/*
	 * A sample just after a time stamp is reported with that event, but lies in the next
	 * stretch.
	 */
	bool is_early = own_ns > 2 * whole_ns;
	/*
	 * The profiler's time is an estimate, and may exceed the stretch.  The excess is taken off
	 * anyway, to offset the estimates that are too low.
	 */
	double taken_ns = (is_early ? 0 : own_ns) + fmin(replay->own_debt_ns, whole_ns);

	replay->own_debt_ns = is_early ? own_ns : 0;
	wait_ns = fmin(wait_ns, whole_ns);
	if (part_ns > 0) {
		replay->spent.cpu_ns += (whole_ns - wait_ns) * part_ns / whole_ns;
		replay->spent.wait_ns += wait_ns * part_ns / whole_ns;
		replay_subtract(replay, taken_ns * part_ns / whole_ns);
		replay->own_ns += taken_ns * part_ns / whole_ns;
	}
	replay->time_ns = fmax(replay->time_ns, fmin(time_ns, replay->limits.range.until_ns));
}

static void finish(struct replay *replay)
{
	replay->is_over = true;
	replay->closing = ENDING_NONE;
}

/* After its last event, only samples tell what a thread did. */
static void pass_to_end(struct replay *replay)
{
	const struct traced_process *process = replay->thread->process;
	const struct block_facts *last = &replay->reader.facts;

	if (replay->reader.place && !last->has_ended && process->end_ns > replay->time_ns) {
		/*
		 * The calls that are open must be entered first; then this function is called
		 * again.
		 */
		if (!replay->is_in_range && process->end_ns >= replay->limits.range.since_ns) {
			replay->is_in_range = true;
			return;
		}

		double quiet_ns = traced_time_ns(process, last->quiet_ticks);
		bool was_sampled = last->quiet_ticks >= replay->reader.ticks;
		double wait_ns = was_sampled ? process->end_ns - fmax(quiet_ns, replay->time_ns) -
						       (double)last->quiet_cpu_ns :
					       process->end_ns - replay->time_ns;

		pass(replay, process->end_ns, 0, fmax(wait_ns, 0));
	}
	finish(replay);
	if (!replay->reader.place)
		replay->closing = ENDING_UNKNOWN;
}

/* For a call with no shown call around it.  A root may be hidden, and its callees shown. */
static bool is_in_root(struct replay *replay, const struct shown_function *function)
{
	if (!replay->root_level || replay->level <= replay->root_level)
		replay->root_level = function->is_root ? replay->level : 0;
	return replay->root_level;
}

/* Opens the event's call, and returns whether the selection shows it. */
static bool push(struct replay *replay, const struct event *event, double time_ns, bool is_resumed)
{
	uint32_t position = replay->numbered[event->function];
	const struct shown_function *function = &replay->functions[position];

	replay->level++;
	if (replay->level <= replay->detail_level)
		replay->detail_level = 0;
	if ((!replay->calls.length && !is_in_root(replay, function)) || function->is_hidden ||
	    replay->calls.length >= replay->limits.depth)
		return false;
	ARRAY_PUSH(replay->calls) = (struct replayed_call){ .function = position,
							    .is_resumed = is_resumed || event->part,
							    .part = is_resumed ? 0 : event->part,
							    .level = replay->level,
							    .start_ns = time_ns };
	if (event->text) {
		stpcpy(replay->detail, event->text);
		replay->detail_level = replay->level;
	}
	return true;
}

/* Returns whether the innermost shown call is the one that ends. */
static bool pop(struct replay *replay)
{
	bool is_shown = replay->calls.length && ARRAY_LAST(replay->calls).level == replay->level;

	if (replay->level)
		replay->level--;
	else
		replay->unlisted -= replay->unlisted > 0;
	return is_shown;
}

/* The next three functions return whether they have filled in the step. */

/* A switch has no hooks of its own, and so no cost. */
static bool apply_switch(struct replay *replay, const struct event *event, struct step *step)
{
	if (event->kind == EVENT_ENTRY) {
		if (!push(replay, event, replay->time_ns, false))
			return false;
		replay_announce(replay, step);
		return true;
	}
	if (!pop(replay))
		return false;
	replay_leave(replay, step, ENDING_SWITCH);
	/* A part whose start was not replayed must not pass for a whole one. */
	if (!step->is_resumed)
		step->part = event->part;
	return true;
}

static bool apply(struct replay *replay, const struct event *event, struct step *step)
{
	bool is_step = false;

	if (event->kind == EVENT_ENTRY) {
		replay_subtract(replay, replay->outside_ns);
		is_step = push(replay, event, replay->time_ns, false);
		if (is_step)
			replay_announce(replay, step);
		replay_subtract(replay, replay->inside_ns);
	} else if (event->kind == EVENT_EXIT) {
		replay_subtract(replay, replay->inside_ns);
		is_step = pop(replay);
		if (is_step)
			replay_leave(replay, step, ENDING_RETURN);
		replay_subtract(replay, replay->outside_ns);
	} else if (event->kind == EVENT_LEFT) {
		is_step = pop(replay);
		if (is_step)
			replay_leave(replay, step, ENDING_JUMP);
	} else if (event->kind == EVENT_MARK || event->kind == EVENT_PAUSE) {
		is_step = replay->calls.length || replay->shows_all;
		*step = (struct step){ .kind = event->kind == EVENT_MARK ? STEP_MARK : STEP_PAUSE,
				       .depth = (uint32_t)replay->announced,
				       .text = event->text,
				       .time_ns = replay->time_ns };
	}
	return is_step;
}

static void start_anew(struct replay *replay, const struct event *event)
{
	replay->closing = ENDING_UNKNOWN;
	replay->owes_gap = replay->is_in_range && replay->has_begun;
	replay->has_begun = true;
	replay->level = replay->detail_level = 0;
	replay->unlisted = replay->reader.facts.start_depth;
	replay->restart_ns = traced_time_ns(replay->thread->process, event->ticks);
}

/* Adds the stretch of time that ends with the event to the doubtful time, if it is in doubt. */
static void add_doubtful_time(struct replay *replay, const struct event *event, bool follows_guess,
			      struct spent stretch)
{
	bool follows_switch = follows_guess && replay->has_guessed_switch;

	if (follows_switch || (event->part && !event->is_guess))
		spent_add(&replay->doubtful.at_switches, stretch);
	else if (event->kind == EVENT_LEFT && !event->is_guess)
		spent_add(&replay->doubtful.at_ends, stretch);
	else if (follows_guess) /* Samples have settled the CPU time, but cannot see waiting. */
		replay->doubtful.at_ends.wait_ns += stretch.wait_ns;
	replay->has_guessed_switch = event->part || follows_switch;
	replay->guessed_ns = event->is_guess ? replay->time_ns : -INFINITY;
}

static bool handle(struct replay *replay, const struct event *event, struct step *step)
{
	const struct traced_process *process = replay->thread->process;
	double time_ns = traced_time_ns(process, event->ticks);

	if (event->kind == EVENT_BREAK) {
		start_anew(replay, event);
	} else if (event->kind == EVENT_OPEN) {
		replay->unlisted -= replay->unlisted > 0;
		push(replay, event, time_ns, true);
	} else if (!replay->is_in_range && time_ns >= replay->limits.range.since_ns) {
		/* The calls that are open by now come first. */
		replay->is_in_range = replay->has_event = true;
	} else {
		struct spent before = replay->spent;
		bool follows_guess = replay->guessed_ns == replay->time_ns;

		pass(replay, fmax(time_ns, replay->time_ns),
		     (double)event->own_ticks * process->tick_ns, (double)event->wait_ns);
		add_doubtful_time(replay, event, follows_guess, spent_less(replay->spent, before));
		if (time_ns > replay->limits.range.until_ns)
			finish(replay);
		else if (replay->is_in_range)
			return event->part ? apply_switch(replay, event, step) :
					     apply(replay, event, step);
		else if (event->kind == EVENT_ENTRY)
			push(replay, event, time_ns, true);
		else if (event->kind == EVENT_EXIT || event->kind == EVENT_LEFT)
			replay->calls.length -= pop(replay);
	}
	return false;
}

/*
 * Makes the next of the steps that have no event: entries from before the range, exits of calls
 * that are cut off, and gaps.  Returns false if none is due.
 */
static bool catch_up(struct replay *replay, struct step *step)
{
	if (replay->is_in_range && replay->announced < replay->calls.length) {
		replay_announce(replay, step);
		step->time_ns = fmax(replay->time_ns, replay->limits.range.since_ns);
		return true;
	}
	if (replay->closing == ENDING_RETURN)
		return false;
	if (replay->announced) {
		replay_leave(replay, step, replay->closing);
		return true;
	}
	replay->closing = ENDING_RETURN;
	replay->calls.length = 0;
	*step = (struct step){ .kind = STEP_GAP, .time_ns = replay->time_ns };
	if (!replay->is_over) {
		replay->time_ns = replay->restart_ns;
		replay->is_over = replay->time_ns > replay->limits.range.until_ns;
	}

	bool owes_gap = replay->owes_gap;

	replay->owes_gap = false;
	return owes_gap;
}

/* Each hook's cost lies on both sides of its time stamp. */
static void set_costs(struct replay *replay)
{
	const struct traced_process *process = replay->thread->process;
	double hook_ns = replay->reader.facts.whole_ticks * process->cost_unit_ns / 2;

	replay->inside_ns = hook_ns * process->inner_share;
	replay->outside_ns = hook_ns - replay->inside_ns;
}

static bool find_step(struct replay *replay, struct step *step)
{
	for (;;) {
		if (catch_up(replay, step))
			return true;
		if (replay->is_over)
			return false;
		if (!replay->has_event && !event_read(&replay->reader, &replay->event)) {
			pass_to_end(replay);
			continue;
		}
		replay->has_event = false;
		set_costs(replay);
		if (handle(replay, &replay->event, step))
			return true;
	}
}

bool replay_next_slowly(struct replay *replay, struct step *step)
{
	bool has_step = find_step(replay, step);

	replay->is_plain = replay->is_unfiltered && replay->is_in_range && !replay->has_event &&
			   !replay->is_over && replay->closing == ENDING_RETURN &&
			   replay->announced == replay->calls.length && replay->own_debt_ns == 0 &&
			   !(replay->has_guessed_switch && replay->guessed_ns == replay->time_ns);
	return has_step;
}
