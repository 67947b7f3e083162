/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Replay turns one thread's events into steps, in which every call that is entered is also left.
 * It leaves out the calls that the selection hides, and takes the profiler's cost out of the times.
 * Every report of a trace is made from these steps.
 */
#ifndef ANALYSIS_TRACE_REPLAY_H
#define ANALYSIS_TRACE_REPLAY_H

#include <math.h>

#include "analysis/trace/traces.h"
#include "input/events.h"

enum ending {
	ENDING_RETURN,
	ENDING_JUMP, /* by an exception, a longjmp or the thread's end */
	ENDING_NONE, /* it was open as the trace or the range of time ended */
	ENDING_UNKNOWN, /* events are missing */
	ENDING_SWITCH, /* it is only suspended, with its coroutine */
};

struct step {
	enum { STEP_ENTER, STEP_LEAVE, STEP_MARK, STEP_GAP, STEP_PAUSE } kind;
	uint32_t function; /* a position in the list of functions */
	uint32_t depth;
	enum ending ending;
	bool is_resumed; /* the call began before what is replayed, or before a switch */
	uint64_t part; /* as in an event, if the call has been resumed or is suspended; or 0 */
	const char *text; /* of a mark, or a call's detail; or NULL; valid until the next step */
	double time_ns, start_ns;
	struct spent total, self; /* of a call that is left */
};

/* What reports show for a STEP_GAP and a STEP_PAUSE. */
#define GAP_TEXT "<events are missing here>"
#define PAUSE_TEXT "<tracing is paused here>"

struct replayed_call {
	uint32_t function;
	bool is_resumed;
	uint64_t part; /* with which it was resumed, or 0 */
	uint64_t level; /* among all open calls, shown or not */
	double start_ns;
	struct spent start, children;
};

struct replay {
	/* What is replayed. */
	struct event_reader reader;
	const struct traced_thread *thread;
	const struct shown_function *functions;
	const uint32_t *numbered; /* by an event's number for a function: its place in those */
	struct replay_limits limits;
	bool shows_all; /* there is no --function */
	bool is_unfiltered; /* from the start of the range on, every call is shown */

	/* The calls that are open. */
	ARRAY(struct replayed_call) calls; /* only those that are shown */
	size_t announced; /* how many of those have had their STEP_ENTER */
	uint64_t level; /* the number of open calls, shown or not */
	uint64_t unlisted; /* the number of calls outside those, which no event names */

	/* The clocks. */
	double time_ns;
	double restart_ns; /* where the events go on after a gap */
	struct spent spent; /* the program's own time in the range, so far */
	double tick_ns;
	double inside_ns, outside_ns; /* a hook's cost on the callee's and the caller's side */
	double own_debt_ns; /* the profiler's work that is to come off the next stretch of time */
	double subtracted_ns; /* all of the profiler's time that has been taken out */
	double own_ns; /* the part of that which is work beyond the hooks */
	struct doubtful_time doubtful;
	double guessed_ns; /* the time of the last event, if the runtime had to guess that */
	bool has_guessed_switch; /* the thread changed stacks at that guessed time */

	/* The steps that are due before the next event is read. */
	bool is_plain; /* none is, so replay_next may take its short way */
	bool is_in_range, is_over, has_begun;
	bool owes_gap; /* a STEP_GAP follows the closing */
	enum ending
		closing; /* all open calls are being left like this, unless it is ENDING_RETURN */
	bool has_event; /* the event below has been read, but not yet applied */
	struct event event;

	uint64_t root_level; /* of the latest outermost call that --function has chosen, or 0 */

	/* The arguments of the innermost call of libc. */
	uint64_t detail_level; /* the level of that call, or 0 */
	char detail[LONGEST_EVENT_TEXT + 1];
};

/*
 * To save reading, the replay starts last_blocks blocks before the end of the range.  With SIZE_MAX
 * it starts where the range does.
 */
void replay_init(struct replay *replay, const struct traces *traces,
		 const struct traced_thread *thread, size_t last_blocks);
void replay_fini(struct replay *replay);

static inline double spent_ns(struct spent spent)
{
	return spent.cpu_ns + spent.wait_ns;
}

static inline void spent_add(struct spent *sum, struct spent part)
{
	sum->cpu_ns += part.cpu_ns;
	sum->wait_ns += part.wait_ns;
}

static inline struct spent spent_less(struct spent whole, struct spent part)
{
	return (struct spent){ whole.cpu_ns - part.cpu_ns, whole.wait_ns - part.wait_ns };
}

static inline void doubtful_time_add(struct doubtful_time *sum, struct doubtful_time part)
{
	spent_add(&sum->at_ends, part.at_ends);
	spent_add(&sum->at_switches, part.at_switches);
}

/* Whether the step starts a part of a call that was suspended, or leaves such a part. */
static inline bool step_follows_switch(const struct step *step)
{
	return step->is_resumed && step->part;
}

/* Whether the whole of a call that is left has been seen. */
static inline bool step_is_whole(const struct step *step)
{
	return !step->is_resumed && step->ending <= ENDING_JUMP;
}

/*
 * The rest of this file is the short way for plain entries and exits.  It is inline because a trace
 * has millions of steps.
 */

bool replay_next_slowly(struct replay *replay, struct step *step);

static inline void replay_subtract(struct replay *replay, double cost_ns)
{
	replay->spent.cpu_ns -= cost_ns;
	replay->subtracted_ns += cost_ns;
}

static inline void replay_announce(struct replay *replay, struct step *step)
{
	struct replayed_call *call = &replay->calls.items[replay->announced];

	call->start.cpu_ns = replay->spent.cpu_ns;
	call->start.wait_ns = replay->spent.wait_ns;
	step->kind = STEP_ENTER;
	step->function = call->function;
	step->depth = (uint32_t)replay->announced++;
	step->is_resumed = call->is_resumed;
	step->part = call->part;
	step->text = call->level == replay->detail_level ? replay->detail : NULL;
	step->start_ns = step->time_ns = call->start_ns;
}

static inline void replay_leave(struct replay *replay, struct step *step, enum ending ending)
{
	struct replayed_call *call = &replay->calls.items[replay->announced - 1];

	replay->calls.length = --replay->announced;
	step->kind = STEP_LEAVE;
	step->function = call->function;
	step->depth = (uint32_t)replay->announced;
	step->ending = ending;
	step->is_resumed = call->is_resumed;
	step->part = call->part;
	step->text = call->level == replay->detail_level ? replay->detail : NULL;
	step->time_ns = replay->time_ns;
	step->start_ns = call->start_ns;
	step->total = spent_less(replay->spent, call->start);
	step->self = spent_less(step->total, call->children);
	if (replay->announced)
		spent_add(&call[-1].children, step->total);
}

static inline void replay_pass(struct replay *replay, struct plain_event event, double cost_ns)
{
	double passed_ns = (double)event.ticks * replay->tick_ns;

	event_take(&replay->reader, event);
	replay->time_ns += passed_ns;
	replay->spent.cpu_ns += passed_ns - cost_ns;
	replay->subtracted_ns += cost_ns;
}

/* Returns false at the end, by which every call that was entered has been left. */
static inline __attribute__((always_inline)) bool replay_next(struct replay *replay,
							      struct step *step)
{
	struct plain_event event = event_peek(&replay->reader);
	size_t depth = replay->calls.length;

	if (event.kind == EVENT_EXIT && replay->is_plain && depth) {
		replay_pass(replay, event, replay->inside_ns);
		replay_leave(replay, step, ENDING_RETURN);
		replay_subtract(replay, replay->outside_ns);
		replay->level--;
	} else if (event.kind == EVENT_ENTRY && replay->is_plain &&
		   depth < replay->calls.capacity) {
		replay_pass(replay, event, replay->outside_ns);
		replay->calls.items[replay->calls.length++] =
			(struct replayed_call){ .function = replay->numbered[event.function],
						.level = ++replay->level,
						.start_ns = replay->time_ns };
		if (replay->level <= replay->detail_level)
			replay->detail_level = 0;
		replay_announce(replay, step);
		replay_subtract(replay, replay->inside_ns);
	} else {
		return replay_next_slowly(replay, step);
	}
	return true;
}

#endif
