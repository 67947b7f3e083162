/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/replay.h"

enum { INSIDE, OUTSIDE };

/* Of the blocks that start no later than the time, how many there are. */
static size_t blocks_until(const struct traced_thread *thread, double time_ns)
{
	size_t count = 0;

	while (count < thread->stream.length &&
	       traced_time_ns(thread->process, thread->stream.items[count].start_ticks) < time_ns)
		count++;
	return count;
}

void replay_init(struct replay *replay, const struct traced_thread *thread,
		 const struct view_functions *functions, struct view_limits limits,
		 size_t last_blocks)
{
	const struct traced_process *process = thread->process;
	struct stream stream = thread->stream;
	size_t first = blocks_until(thread, limits.since_ns),
	       end = blocks_until(thread, limits.until_ns);

	first -= first > 0;
	if (end > first && end - first > last_blocks)
		first = end - last_blocks;
	/* A block lists only so many open calls, and a filter must know them all. */
	if (functions->roots->length || limits.depth < UINT32_MAX)
		first = 0;
	stream.items += first;
	stream.length -= first;
	*replay = (struct replay){
		.thread = thread,
		.functions = functions->items,
		.limits = limits,
		.shows_all = !functions->roots->length,
		.is_in_range = limits.since_ns == -INFINITY,
		/* Each hook's cost lies on both sides of its time stamp. */
		.hook_ns = { [INSIDE] = process->inner_ns / 2,
			     [OUTSIDE] = (process->whole_ns - process->inner_ns) / 2 },
	};
	event_reader_init(&replay->reader, stream);
}

void replay_fini(struct replay *replay)
{
	event_reader_fini(&replay->reader);
	free(replay->calls.items);
}

static inline void subtract(struct replay *replay, double cost_ns)
{
	replay->spent.cpu_ns -= cost_ns;
	replay->subtracted_ns += cost_ns;
}

/* Adds as much of the stretch up to the time as lies in the range. */
static void pass_unusual(struct replay *replay, double time_ns, double own_ns, double wait_ns)
{
	double whole_ns = time_ns - replay->time_ns;
	double part_ns = fmin(time_ns, replay->limits.until_ns) -
			 fmax(replay->time_ns, replay->limits.since_ns);
	double taken_ns = fmin(own_ns + replay->own_debt_ns, whole_ns);

	/* A sample just after a time stamp is told with that event, but lies in the next stretch.
	 */
	replay->own_debt_ns = fmax(own_ns - taken_ns, 0);
	wait_ns = fmin(wait_ns, whole_ns - taken_ns);
	if (part_ns > 0) {
		replay->spent.cpu_ns += (whole_ns - wait_ns) * part_ns / whole_ns;
		replay->spent.wait_ns += wait_ns * part_ns / whole_ns;
		subtract(replay, taken_ns * part_ns / whole_ns);
	}
	replay->time_ns = fmax(replay->time_ns, fmin(time_ns, replay->limits.until_ns));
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
	const struct gmon_block *last = replay->reader.block;

	if (replay->reader.place && !last->has_ended && process->end_ns > replay->time_ns) {
		/* The open calls come first, and then this is called again. */
		if (!replay->is_in_range && process->end_ns >= replay->limits.since_ns) {
			replay->is_in_range = true;
			return;
		}

		double quiet_ns = traced_time_ns(process, last->quiet_ticks);
		bool was_sampled = last->quiet_ticks >= replay->reader.ticks;
		double wait_ns = was_sampled ? process->end_ns - fmax(quiet_ns, replay->time_ns) -
						       (double)last->quiet_cpu_ns :
					       process->end_ns - replay->time_ns;

		pass_unusual(replay, process->end_ns, 0, fmax(wait_ns, 0));
	}
	finish(replay);
	if (!replay->reader.place)
		replay->closing = ENDING_UNKNOWN;
}

static inline void announce(struct replay *replay, struct step *step)
{
	struct replayed_call *call = &replay->calls.items[replay->announced];

	call->start = replay->spent;
	step->kind = STEP_ENTER;
	step->function = call->function;
	step->depth = (uint32_t)replay->announced++;
	step->is_resumed = call->is_resumed;
	step->text = call->level == replay->detail_level ? replay->detail : NULL;
	step->start_ns = step->time_ns = call->start_ns;
}

static inline void leave(struct replay *replay, struct step *step, enum ending ending)
{
	struct replayed_call *call = &replay->calls.items[replay->announced - 1];

	replay->calls.length = --replay->announced;
	step->kind = STEP_LEAVE;
	step->function = call->function;
	step->depth = (uint32_t)replay->announced;
	step->ending = ending;
	step->is_resumed = call->is_resumed;
	step->text = call->level == replay->detail_level ? replay->detail : NULL;
	step->time_ns = replay->time_ns;
	step->start_ns = call->start_ns;
	step->total = spent_less(replay->spent, call->start);
	step->self = spent_less(step->total, call->children);
	if (replay->announced)
		spent_add(&call[-1].children, step->total);
}

/* Returns whether it is shown. */
static inline bool push(struct replay *replay, const struct event *event, double time_ns,
			bool is_resumed)
{
	uint32_t position = replay->thread->process->functions[event->function];
	const struct view_function *function = &replay->functions[position];

	replay->level++;
	if (replay->level <= replay->detail_level)
		replay->detail_level = 0;
	if (function->is_hidden || replay->calls.length >= replay->limits.depth ||
	    (!replay->calls.length && !function->is_root))
		return false;
	ARRAY_PUSH(replay->calls) = (struct replayed_call){ position, is_resumed, replay->level,
							    time_ns,  { 0, 0 },	  { 0, 0 } };
	if (event->text) {
		stpcpy(replay->detail, event->text);
		replay->detail_level = replay->level;
	}
	return true;
}

/* Returns whether the innermost shown call is the one that ends. */
static inline bool pop(struct replay *replay)
{
	bool is_shown = replay->calls.length && ARRAY_LAST(replay->calls).level == replay->level;

	if (replay->level)
		replay->level--;
	else
		replay->unlisted -= replay->unlisted > 0;
	return is_shown;
}

/* These return whether they have made a step. */

static inline bool apply(struct replay *replay, const struct event *event, struct step *step)
{
	bool is_step = false;

	if (event->kind == EVENT_ENTRY) {
		subtract(replay, replay->hook_ns[OUTSIDE]);
		is_step = push(replay, event, replay->time_ns, false);
		if (is_step)
			announce(replay, step);
		subtract(replay, replay->hook_ns[INSIDE]);
	} else if (event->kind == EVENT_EXIT) {
		subtract(replay, replay->hook_ns[INSIDE]);
		is_step = pop(replay);
		if (is_step)
			leave(replay, step, ENDING_RETURN);
		subtract(replay, replay->hook_ns[OUTSIDE]);
	} else if (event->kind == EVENT_LEFT) {
		is_step = pop(replay);
		if (is_step)
			leave(replay, step, ENDING_JUMP);
	} else if (event->kind == EVENT_MARK) {
		is_step = replay->calls.length || replay->shows_all;
		*step = (struct step){ .kind = STEP_MARK,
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
	replay->unlisted = replay->reader.block->start_depth;
	replay->restart_ns = traced_time_ns(replay->thread->process, event->ticks);
}

static bool apply_unusual(struct replay *replay, const struct event *event, struct step *step)
{
	const struct traced_process *process = replay->thread->process;
	double time_ns = traced_time_ns(process, event->ticks);

	if (event->kind == EVENT_BREAK) {
		start_anew(replay, event);
	} else if (event->kind == EVENT_OPEN) {
		replay->unlisted -= replay->unlisted > 0;
		push(replay, event, time_ns, true);
	} else if (!replay->is_in_range && time_ns >= replay->limits.since_ns) {
		/* The calls that are open by now come first. */
		replay->is_in_range = replay->has_event = true;
	} else {
		pass_unusual(replay, fmax(time_ns, replay->time_ns),
			     (double)event->own_ticks * process->tick_ns, (double)event->wait_ns);
		if (time_ns > replay->limits.until_ns)
			finish(replay);
		else if (replay->is_in_range)
			return apply(replay, event, step);
		else if (event->kind == EVENT_ENTRY)
			push(replay, event, time_ns, true);
		else if (event->kind == EVENT_EXIT || event->kind == EVENT_LEFT)
			replay->calls.length -= pop(replay);
	}
	return false;
}

/* The steps that stand for no event of their own. */
static bool catch_up(struct replay *replay, struct step *step)
{
	if (replay->is_in_range && replay->announced < replay->calls.length) {
		announce(replay, step);
		step->time_ns = fmax(replay->time_ns, replay->limits.since_ns);
		return true;
	}
	if (replay->closing == ENDING_RETURN)
		return false;
	if (replay->announced) {
		leave(replay, step, replay->closing);
		return true;
	}
	replay->closing = ENDING_RETURN;
	replay->calls.length = 0;
	*step = (struct step){ .kind = STEP_GAP, .time_ns = replay->time_ns };
	if (!replay->is_over) {
		replay->time_ns = replay->restart_ns;
		replay->is_over = replay->time_ns > replay->limits.until_ns;
	}

	bool owes_gap = replay->owes_gap;

	replay->owes_gap = false;
	return owes_gap;
}

bool replay_next(struct replay *replay, struct step *step)
{
	const struct traced_process *process = replay->thread->process;
	struct event *event = &replay->event;

	for (;;) {
		if ((replay->closing != ENDING_RETURN ||
		     replay->announced < replay->calls.length) &&
		    catch_up(replay, step))
			return true;
		if (replay->is_over)
			return false;
		if (!replay->has_event && !event_read(&replay->reader, event)) {
			pass_to_end(replay);
			continue;
		}

		double time_ns = traced_time_ns(process, event->ticks);
		bool is_usual = event->kind <= EVENT_EXIT && !(event->own_ticks | event->wait_ns) &&
				replay->is_in_range && !replay->has_event &&
				replay->own_debt_ns == 0 && time_ns <= replay->limits.until_ns;

		replay->has_event = false;
		if (is_usual) {
			replay->spent.cpu_ns += time_ns - replay->time_ns;
			replay->time_ns = time_ns;
		}
		if (is_usual ? apply(replay, event, step) : apply_unusual(replay, event, step))
			return true;
	}
}
