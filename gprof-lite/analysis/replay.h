/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Turns one thread's events into well-nested calls, as far as a view's filters
 * let them through, and with the profiler's cost taken out of their times.
 */
#ifndef ANALYSIS_REPLAY_H
#define ANALYSIS_REPLAY_H

#include <math.h>

#include "analysis/traces.h"
#include "input/events.h"

struct view_limits {
	uint64_t depth; /* the most calls that are shown inside each other */
	double since_ns, until_ns;
};

#define NO_VIEW_LIMITS ((struct view_limits){ UINT32_MAX, -INFINITY, INFINITY })

static inline bool limits_have_range(struct view_limits limits)
{
	return limits.since_ns > -INFINITY || limits.until_ns < INFINITY;
}

/* The CPU time of a short call may be below zero, as the hooks' cost is only a mean. */
struct spent {
	double cpu_ns, wait_ns;
};

enum ending {
	ENDING_RETURN,
	ENDING_JUMP, /* by an exception, a longjmp, a switch of stacks or the thread's end */
	ENDING_NONE, /* it was open as the trace or the range of time ended */
	ENDING_UNKNOWN, /* events are missing */
};

struct step {
	enum { STEP_ENTER, STEP_LEAVE, STEP_MARK, STEP_GAP } kind;
	uint32_t function; /* a position in the view's list */
	uint32_t depth;
	enum ending ending;
	bool is_resumed; /* the call began before what is replayed */
	const char *text; /* of a mark, or a call's detail; or NULL; valid until the next step */
	double time_ns, start_ns;
	struct spent total, self; /* of a call that is left */
};

struct replayed_call {
	uint32_t function;
	bool is_resumed;
	uint64_t level; /* among all open calls, shown or not */
	double start_ns;
	struct spent start, children;
};

struct replay {
	struct event_reader reader;
	const struct traced_thread *thread;
	const struct view_function *functions;
	struct view_limits limits;
	ARRAY(struct replayed_call) calls; /* those that are open and shown */
	size_t announced; /* of those */
	uint64_t level, unlisted; /* of open calls, and of outer ones that no event names */
	double time_ns, restart_ns;
	struct spent spent;
	double own_debt_ns, hook_ns[2];
	double subtracted_ns;
	bool shows_all; /* not just the calls of some functions */
	bool is_in_range, is_over, has_begun, owes_gap, has_event;
	enum ending closing; /* of all open calls, unless it is ENDING_RETURN */
	struct event event;
	uint64_t detail_level;
	char detail[GMON_LONGEST_TEXT + 1];
};

/* It starts so many blocks before the end of the range; with SIZE_MAX, at the range's start. */
void replay_init(struct replay *replay, const struct traced_thread *thread,
		 const struct view_functions *functions, struct view_limits limits,
		 size_t last_blocks);
void replay_fini(struct replay *replay);

/* Fails at the end, by which every call that was entered has been left. */
bool replay_next(struct replay *replay, struct step *step);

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

/* Whether the whole of a call that is left has been seen. */
static inline bool step_is_whole(const struct step *step)
{
	return !step->is_resumed && step->ending <= ENDING_JUMP;
}

#endif
