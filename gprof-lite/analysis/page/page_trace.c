/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The part of a digest that is from a trace: its longest calls and lapses, and
 * its stacks at evenly spread moments, which also see the calls that are left out.
 */
#include "analysis/page/page_data.h"

enum {
	PROBES = 100 * 1000,
	MOST_LAPSES = 40 * 1000, /* of each kind */
	MOST_MARKS = 4000,
	MOST_BREAKS = 2000,
	MOST_DETAIL_BYTES = 1000 * 1000,
	LEAST_LAPSE_NS = 1000,
};

struct open_call {
	uint32_t function;
	uint32_t stack; /* 0 if it has no room */
	size_t position; /* among the lane's calls, or NO_POSITION */
	double own_ns; /* of the lane, at its entry */
};

struct walk {
	struct digest *digest;
	struct view_limits limits;
	const struct time_line_budget *budget;
	double probe_ns;
	uint64_t room; /* for calls; without times, nothing else limits them */
	uint64_t marks, breaks, lapses[LAPSE_KINDS], detail_bytes;
	uint64_t draws, moments; /* of probes, in all lanes */

	/* Of one lane. */
	struct digest_lane *lane;
	ARRAY(struct open_call) open;
	size_t stacked; /* the open calls whose stacks are known */
	uint64_t probes;
	double origin_ns, next_probe_ns;
	double time_ns, lost_ns[LAPSE_KINDS];
	double floor_ns; /* a call that goes on after a gap must not overlap its earlier part */
};

static uint32_t current_stack(struct walk *walk)
{
	struct open_call *open = walk->open.items;

	for (size_t i = walk->stacked; i < walk->open.length; i++)
		open[i].stack = i && !open[i - 1].stack ?
					0 :
					digest_stack_under(walk->digest, i ? open[i - 1].stack : 0,
							   open[i].function);
	walk->stacked = walk->open.length;
	return ARRAY_LAST(walk->open).stack ?
		       ARRAY_LAST(walk->open).stack :
		       digest_cut_stack(walk->digest, ARRAY_LAST(walk->open).function);
}

/* Anywhere in its interval, so as not to fall in step with a loop, or with brief threads. */
static void plan_probe(struct walk *walk)
{
	/* Mixed only once, each draw would follow from the last. */
	double offset = ldexp((double)gmon_mix(gmon_mix(++walk->draws)), -64);

	walk->next_probe_ns = walk->origin_ns + ((double)walk->probes++ + offset) * walk->probe_ns;
}

static void probe_until(struct walk *walk, double time_ns)
{
	struct sample_set *set = &walk->digest->elapsed;
	uint64_t most = digest_limit(walk->digest, PROBES);

	/* Only a damaged trace goes on for longer than its process. */
	for (; walk->next_probe_ns < time_ns && walk->probes <= most + 1; plan_probe(walk))
		if (walk->open.length && walk->moments++ < 2 * most) {
			uint32_t spot = sample_set_add(set,
						       (struct spot){ .stack = current_stack(walk),
								      .thread = walk->lane->thread,
								      .time_ns = walk->probe_ns });

			ARRAY_PUSH(ARRAY_LAST(set->series).moments) = (struct moment){
				spot, walk->origin_ns + (double)walk->probes * walk->probe_ns
			};
		}
}

static void drop_short_lapses(struct walk *walk, enum lapse_kind kind)
{
	double *least_ns = &walk->digest->least_lapse_ns[kind];

	*least_ns = 2 * fmax(*least_ns, LEAST_LAPSE_NS);
	walk->lapses[kind] = 0;
	FOR_EACH (lane, walk->digest->lanes) {
		size_t kept = 0;

		FOR_EACH (lapse, lane->lapses[kind])
			if (lapse->lost_ns >= *least_ns)
				lane->lapses[kind].items[kept++] = *lapse;
		walk->lapses[kind] += lane->lapses[kind].length = kept;
	}
}

/* The sum is of all that the lane has lost in this way, up to the time. */
static void add_lapse(struct walk *walk, enum lapse_kind kind, double time_ns, double sum_ns)
{
	double lost_ns = sum_ns - walk->lost_ns[kind];

	walk->lost_ns[kind] = sum_ns;
	if (lost_ns < LEAST_LAPSE_NS || lost_ns < walk->digest->least_lapse_ns[kind])
		return;
	/* The profiler's work is partly an estimate, which may be too high. */
	ARRAY_PUSH(walk->lane->lapses[kind]) =
		(struct lapse){ walk->time_ns, time_ns, fmin(lost_ns, time_ns - walk->time_ns) };
	if (++walk->lapses[kind] > digest_limit(walk->digest, MOST_LAPSES))
		drop_short_lapses(walk, kind);
}

static void pass_time(struct walk *walk, const struct replay *replay)
{
	add_lapse(walk, LAPSE_WAIT, replay->time_ns, replay->spent.wait_ns);
	add_lapse(walk, LAPSE_OWN, replay->time_ns, replay->own_ns);
	if (replay->time_ns > walk->next_probe_ns)
		probe_until(walk, replay->time_ns);
	walk->time_ns = fmax(replay->time_ns, walk->limits.since_ns);
}

static void enter(struct walk *walk, const struct step *step)
{
	struct digest_lane *lane = walk->lane;
	bool has_room = walk->room;

	ARRAY_PUSH(walk->open) = (struct open_call){ step->function, 0,
						     has_room ? lane->calls.length : NO_POSITION,
						     walk->lost_ns[LAPSE_OWN] };
	if (has_room)
		ARRAY_PUSH(lane->calls) =
			(struct kept_call){ .function = step->function,
					    .depth = step->depth,
					    .start_ns = fmax(step->start_ns, walk->floor_ns) };
	walk->room -= walk->room > 0;
}

/* A call that is too short has only shorter ones after it, and they have gone. */
static void leave(struct walk *walk, const struct step *step)
{
	const struct open_call *open = &walk->open.items[--walk->open.length];
	size_t position = open->position;

	if (walk->stacked > walk->open.length)
		walk->stacked = walk->open.length;
	if (position == NO_POSITION)
		return;

	struct kept_call *call = &walk->lane->calls.items[position];

	if (time_line_length_ns(step, walk->limits) < walk->budget->least_ns) {
		walk->lane->calls.length = position;
		return;
	}
	call->end_ns = step->time_ns;
	call->wait_ns = step->total.wait_ns;
	call->own_ns = fmin(walk->lost_ns[LAPSE_OWN] - open->own_ns, call->end_ns - call->start_ns);
	call->is_whole = step_is_whole(step);
	if (step->text && walk->detail_bytes < digest_limit(walk->digest, MOST_DETAIL_BYTES)) {
		call->detail = strings_keep(&walk->digest->texts, step->text);
		walk->detail_bytes += strlen(step->text);
	} else if (step->text) {
		walk->digest->has_cut_details = true;
	}
}

/* Gaps and pauses have room of their own: without its mark, one would look like idleness. */
static void add_mark(struct walk *walk, const struct step *step)
{
	if (walk->marks++ % walk->budget->mark_stride == 0 ||
	    (step->kind != STEP_MARK && walk->breaks++ < digest_limit(walk->digest, MOST_BREAKS)))
		ARRAY_PUSH(walk->lane->marks) = (struct kept_mark){
			*step, step->kind == STEP_MARK && step->text ?
				       strings_keep(&walk->digest->texts, step->text) :
				       NULL
		};
}

static void walk_lane(struct walk *walk)
{
	const struct traced_thread *thread = walk->lane->traced;
	AUTO(replay) struct replay replay;

	ARRAY_PUSH(walk->digest->elapsed.series) =
		(struct moment_series){ .thread = walk->lane->thread, .weight_ns = walk->probe_ns };
	walk->time_ns = walk->origin_ns = fmax(traced_start_ns(thread), walk->limits.since_ns);
	walk->floor_ns = walk->limits.since_ns;
	walk->lost_ns[LAPSE_WAIT] = walk->lost_ns[LAPSE_OWN] = 0;
	walk->probes = 0;
	plan_probe(walk);
	replay_init(&replay, thread, walk->digest->functions, walk->limits, SIZE_MAX);
	for (struct step step; replay_next(&replay, &step);) {
		pass_time(walk, &replay);
		if (step.kind == STEP_ENTER)
			enter(walk, &step);
		else if (step.kind == STEP_LEAVE)
			leave(walk, &step);
		else
			add_mark(walk, &step);
		if (step.kind == STEP_GAP)
			walk->floor_ns = fmax(walk->floor_ns, step.time_ns);
	}
}

static void add_lanes(struct digest *digest, const struct traces *traces)
{
	AUTO(counter) struct counter positions = { 0 };

	FOR_EACH (thread, *digest->threads)
		counter_position(&positions, counter_key_of(thread->thread));
	FOR_EACH (thread, traces->threads) {
		const struct recorded_thread *recorded =
			&thread->process->file.process->threads
				 .items[thread->stream.items->thread - 1];

		ARRAY_PUSH(digest->lanes) = (struct digest_lane){
			.traced = thread,
			.thread = (uint32_t)counter_position(&positions, counter_key_of(recorded))
		};
	}
}

void digest_add_traces(struct digest *digest, const struct traces *traces,
		       struct view_limits limits, struct time_line_budget *budget)
{
	struct walk walk = { digest, limits, budget, .room = UINT64_MAX,
			     .probe_ns = fmax(
				     budget->span_ns / (double)digest_limit(digest, PROBES), 1) };

	if (!traces_have_times(traces)) {
		walk.room = budget->most_calls;
		budget->least_ns = -INFINITY;
		budget->kept_calls = budget->calls < walk.room ? budget->calls : walk.room;
	}
	budget->mark_stride = budget->marks ?
				      (budget->marks - 1) / digest_limit(digest, MOST_MARKS) + 1 :
				      1;
	add_lanes(digest, traces);
	ARRAY_RESERVE(walk.open, 1);
	FOR_EACH (lane, digest->lanes) {
		walk.lane = lane;
		walk_lane(&walk);
	}
	free(walk.open.items);
}
