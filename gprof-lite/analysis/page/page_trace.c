/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The part of the page's data that is from a trace: its longest calls and stalls, and probes.  A
 * probe notes the open calls at one of many evenly spread moments, as a sample would, and so also
 * sees the calls that are too short to keep.
 */
#include "analysis/page/page_data.h"

enum {
	PROBES = 100 * 1000,
	MOST_STALLS = 40 * 1000, /* of each kind */
	MOST_MARKS = 4000,
	MOST_BREAKS = 2000,
	MOST_DETAIL_BYTES = 1000 * 1000,
	LEAST_STALL_NS = 1000,
};

struct open_call {
	uint32_t function;
	uint32_t stack; /* 0 if it has no room */
	size_t position; /* among the track's calls, or NO_POSITION */
	double own_ns; /* of the track, at its entry */
};

struct walk {
	struct page_data *data;
	struct replay_limits limits;
	const struct timeline_budget *budget;
	double probe_ns;
	uint64_t room; /* for calls; without times, nothing else limits them */
	uint64_t marks, breaks, stalls[STALL_KINDS], detail_bytes;
	uint64_t draws, moments; /* of probes, in all tracks */

	/* The rest is about the track that is being walked. */
	struct page_track *track;
	ARRAY(struct open_call) open;
	size_t stacked; /* the open calls whose stacks are known */
	uint64_t probes;
	double origin_ns, next_probe_ns;
	double time_ns, lost_ns[STALL_KINDS];
	double floor_ns; /* a call that goes on after a gap must not overlap its earlier part */
};

static uint32_t current_stack(struct walk *walk)
{
	struct open_call *open = walk->open.items;

	for (size_t i = walk->stacked; i < walk->open.length; i++)
		open[i].stack = i && !open[i - 1].stack ?
					0 :
					page_stack_under(walk->data, i ? open[i - 1].stack : 0,
							 open[i].function);
	walk->stacked = walk->open.length;
	return ARRAY_LAST(walk->open).stack ?
		       ARRAY_LAST(walk->open).stack :
		       page_cut_stack(walk->data, ARRAY_LAST(walk->open).function);
}

/* A probe may be anywhere in its interval, so as not to fall in step with a loop. */
static void plan_probe(struct walk *walk)
{
	/* Mixed only once, each draw would follow from the last. */
	double offset = ldexp((double)gmon_mix(gmon_mix(++walk->draws)), -64);

	walk->next_probe_ns = walk->origin_ns + ((double)walk->probes++ + offset) * walk->probe_ns;
}

static void probe_until(struct walk *walk, double time_ns)
{
	struct sample_set *set = &walk->data->elapsed;
	uint64_t most = page_data_limit(walk->data, PROBES);

	/* Only a damaged trace goes on for longer than its process. */
	for (; walk->next_probe_ns < time_ns && walk->probes <= most + 1; plan_probe(walk))
		if (walk->open.length && walk->moments++ < 2 * most) {
			uint32_t bucket = sample_set_add(
				set, (struct sample_bucket){ .stack = current_stack(walk),
							     .thread = walk->track->thread,
							     .value = walk->probe_ns });

			ARRAY_PUSH(ARRAY_LAST(set->series).moments) = (struct moment){
				.sample = bucket,
				.time_ns = walk->origin_ns + (double)walk->probes * walk->probe_ns
			};
		}
}

static void drop_short_stalls(struct walk *walk, enum stall_kind kind)
{
	double *least_ns = &walk->data->least_stall_ns[kind];

	*least_ns = 2 * fmax(*least_ns, LEAST_STALL_NS);
	walk->stalls[kind] = 0;
	FOR_EACH (track, walk->data->tracks) {
		size_t kept = 0;

		FOR_EACH (stall, track->stalls[kind])
			if (stall->lost_ns >= *least_ns)
				track->stalls[kind].items[kept++] = *stall;
		walk->stalls[kind] += track->stalls[kind].length = kept;
	}
}

/*
 * Adds the stall that ends at the time, if any.  sum_ns is all that the track has lost in this way.
 */
static void add_stall(struct walk *walk, enum stall_kind kind, double time_ns, double sum_ns)
{
	double lost_ns = sum_ns - walk->lost_ns[kind];

	walk->lost_ns[kind] = sum_ns;
	if (lost_ns < LEAST_STALL_NS || lost_ns < walk->data->least_stall_ns[kind])
		return;
	/* The profiler's work is partly an estimate, which may be too high. */
	ARRAY_PUSH(walk->track->stalls[kind]) =
		(struct stall){ walk->time_ns, time_ns, fmin(lost_ns, time_ns - walk->time_ns) };
	if (++walk->stalls[kind] > page_data_limit(walk->data, MOST_STALLS))
		drop_short_stalls(walk, kind);
}

static void pass_time(struct walk *walk, const struct replay *replay)
{
	add_stall(walk, STALL_WAIT, replay->time_ns, replay->spent.wait_ns);
	add_stall(walk, STALL_OWN, replay->time_ns, replay->own_ns);
	if (replay->time_ns > walk->next_probe_ns)
		probe_until(walk, replay->time_ns);
	walk->time_ns = fmax(replay->time_ns, walk->limits.range.since_ns);
}

static void enter(struct walk *walk, const struct step *step)
{
	struct page_track *track = walk->track;
	bool has_room = walk->room;

	ARRAY_PUSH(walk->open) = (struct open_call){ step->function, 0,
						     has_room ? track->calls.length : NO_POSITION,
						     walk->lost_ns[STALL_OWN] };
	if (has_room)
		ARRAY_PUSH(track->calls) =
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

	struct kept_call *call = &walk->track->calls.items[position];

	if (timeline_length_ns(step, walk->limits) < walk->budget->least_ns) {
		walk->track->calls.length = position;
		return;
	}
	call->end_ns = step->time_ns;
	call->wait_ns = step->total.wait_ns;
	call->own_ns = fmin(walk->lost_ns[STALL_OWN] - open->own_ns, call->end_ns - call->start_ns);
	call->is_whole = step_is_whole(step);
	if (step->text && walk->detail_bytes < page_data_limit(walk->data, MOST_DETAIL_BYTES)) {
		call->detail = strings_keep(&walk->data->texts, step->text);
		walk->detail_bytes += strlen(step->text);
	} else if (step->text) {
		walk->data->has_cut_details = true;
	}
}

/* Gaps and pauses have room of their own: without its mark, one would look like idleness. */
static void add_mark(struct walk *walk, const struct step *step)
{
	if (walk->marks++ % walk->budget->mark_stride == 0 ||
	    (step->kind != STEP_MARK && walk->breaks++ < page_data_limit(walk->data, MOST_BREAKS)))
		ARRAY_PUSH(walk->track->marks) = (struct kept_mark){
			*step, step->kind == STEP_MARK && step->text ?
				       strings_keep(&walk->data->texts, step->text) :
				       NULL
		};
}

static void walk_track(struct walk *walk)
{
	const struct traced_thread *thread = walk->track->traced;
	AUTO(replay) struct replay replay;

	ARRAY_PUSH(walk->data->elapsed.series) = (struct moment_series){
		.thread = walk->track->thread, .value_per_moment = walk->probe_ns
	};
	walk->limits = traced_limits(walk->budget->traces, thread->process);
	walk->time_ns = walk->origin_ns = fmax(traced_start_ns(thread),
					       walk->limits.range.since_ns);
	walk->floor_ns = walk->limits.range.since_ns;
	walk->lost_ns[STALL_WAIT] = walk->lost_ns[STALL_OWN] = 0;
	walk->probes = 0;
	plan_probe(walk);
	replay_init(&replay, walk->budget->traces, thread, SIZE_MAX);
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

static void add_tracks(struct page_data *data, const struct traces *traces)
{
	AUTO(counter) struct counter positions = { 0 };

	FOR_EACH (thread, *data->threads)
		counter_position(&positions, counter_key_of(*thread));
	FOR_EACH (thread, traces->threads)
		ARRAY_PUSH(data->tracks) =
			(struct page_track){ .traced = thread,
					     .thread = (uint32_t)counter_position(
						     &positions, counter_key_of(thread->thread)) };
}

void page_data_add_traces(struct page_data *data, struct timeline_budget *budget)
{
	const struct traces *traces = budget->traces;
	struct walk walk = { data, .budget = budget, .room = UINT64_MAX,
			     .probe_ns = fmax(
				     budget->span_ns / (double)page_data_limit(data, PROBES), 1) };

	if (!traces->has_times) {
		walk.room = budget->most_calls;
		budget->least_ns = -INFINITY;
		budget->kept_calls = budget->calls < walk.room ? budget->calls : walk.room;
	}
	budget->mark_stride = budget->marks ?
				      (budget->marks - 1) / page_data_limit(data, MOST_MARKS) + 1 :
				      1;
	add_tracks(data, traces);
	ARRAY_RESERVE(walk.open, 1);
	FOR_EACH (track, data->tracks) {
		walk.track = track;
		walk_track(&walk);
	}
	free(walk.open.items);
}
