/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/timeline.h"

enum { STEPS_PER_OCTAVE = 4, CLASSES = 64 * STEPS_PER_OCTAVE };

static double least_of(int rank)
{
	int octave = (rank - 1) / STEPS_PER_OCTAVE;

	return rank ? ldexp(1 + (double)((rank - 1) % STEPS_PER_OCTAVE) / STEPS_PER_OCTAVE,
			    octave) :
		      -INFINITY;
}

static int class_of(double time_ns)
{
	int exponent;
	double fraction = frexp(fmin(time_ns, 1e18), &exponent);

	return time_ns >= 1 ? 1 + (exponent - 1) * STEPS_PER_OCTAVE +
				      (int)((2 * fraction - 1) * STEPS_PER_OCTAVE) :
			      0;
}

struct timeline_budget timeline_plan(const struct traces *traces, uint64_t most_calls)
{
	struct timeline_budget budget = { .traces = traces, .most_calls = most_calls };
	uint64_t counts[CLASSES] = { 0 };
	int rank = CLASSES;

	FOR_EACH (thread, traces->threads) {
		AUTO(replay) struct replay replay;

		replay_init(&replay, traces, thread, SIZE_MAX);
		for (struct step step; replay_next(&replay, &step);)
			if (step.kind == STEP_LEAVE)
				counts[class_of(timeline_length_ns(&step, replay.limits))]++;
			else
				budget.marks += step.kind != STEP_ENTER;
		budget.span_ns += fmax(replay.time_ns - fmax(traced_start_ns(thread),
							     replay.limits.range.since_ns),
				       0);
	}
	for (; rank && budget.kept_calls + counts[rank - 1] <= most_calls; rank--)
		budget.kept_calls += counts[rank - 1];
	for (int i = 0; i < CLASSES; i++)
		budget.calls += counts[i];
	if (traces->threads.length)
		budget.origin_ns =
			fmax(traced_start_ns(traces->threads.items),
			     traced_limits(traces, traces->threads.items->process).range.since_ns);
	budget.least_ns = least_of(rank);
	budget.mark_stride = budget.marks > most_calls ? (budget.marks - 1) / most_calls + 1 : 1;
	return budget;
}

void timeline_init(struct timeline *line, const struct traced_thread *thread,
		   const struct timeline_budget *budget, uint64_t *marks)
{
	*line = (struct timeline){ .budget = budget, .marks = marks };
	replay_init(&line->replay, budget->traces, thread, SIZE_MAX);
}

void timeline_fini(struct timeline *line)
{
	replay_fini(&line->replay);
	free(line->open.items);
}

/* Up to the next step that is kept.  A mark needs no call around it, so it comes at once. */
static bool find_step(struct timeline *line, struct step *step)
{
	while (replay_next(&line->replay, step)) {
		if (step->kind == STEP_ENTER) {
			step->text = NULL;
			ARRAY_PUSH(line->open) = *step;
		} else if (step->kind != STEP_LEAVE) {
			if ((*line->marks)++ % line->budget->mark_stride == 0)
				return true;
		} else if (line->told == line->open.length ||
			   timeline_length_ns(step, line->replay.limits) >=
				   line->budget->least_ns) {
			return true;
		} else {
			line->open.length--;
		}
	}
	return false;
}

bool timeline_next(struct timeline *line, struct step *step)
{
	if (!line->has_step && !find_step(line, &line->step))
		return false;
	line->has_step = line->step.kind == STEP_LEAVE && line->told < line->open.length;
	*step = line->has_step ? line->open.items[line->told++] : line->step;
	if (step->kind == STEP_LEAVE)
		line->told = --line->open.length;
	return true;
}
