/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/witnesses.h"

#define LEAST_WITNESS_SHARE 0.05
#define MOST_WITNESS_CALLS_CHANGE 0.01

enum { LEAST_WITNESS_SAMPLES = 20 };

struct witnesses {
	const struct change **items;
	size_t length, capacity;
};

/* What other code says of the machine's speed, on the slower side of one figure. */
struct testimony {
	double most; /* the largest factor of any witness, or 1 */
	const struct figure *rest; /* or NULL */
	bool calls_count; /* the figure grows with the calls of its change */
};

static void witnesses_fini(struct witnesses *witnesses)
{
	free(witnesses->items);
}

bool shows_speed(const struct pairing *pairing, const struct figure *figure)
{
	for (enum side side = OLD; side < SIDES; side++)
		if (figure->cost[side] <=
		    fmax(LEAST_WITNESS_SHARE * pairing->whole.self.cost[side],
			 LEAST_WITNESS_SAMPLES * pairing->samples[side].period))
			return false;
	return true;
}

/* The change whose calls this one's cost grows with. */
static const struct change *counted_for(const struct pairing *pairing, const struct change *change)
{
	/* The hooks have no count of their own, but run for every call. */
	if (change->is_profiler || change == &pairing->whole)
		return &pairing->whole;
	return &pairing->changes.items[change->with_calls];
}

static bool has_steady_calls(const struct pairing *pairing, const struct change *change)
{
	const struct change *counted = counted_for(pairing, change);

	return fabs(change_growth_of_calls(counted)) <=
	       MOST_WITNESS_CALLS_CHANGE * (double)counted->calls[OLD];
}

/* One that has really changed says nothing about the machine, so none of these is marked yet. */
static struct witnesses find_witnesses(const struct pairing *pairing)
{
	struct witnesses witnesses = { 0 };

	FOR_EACH (change, pairing->changes)
		if (!change->self.is_beyond_noise && shows_speed(pairing, &change->self) &&
		    has_steady_calls(pairing, change))
			ARRAY_PUSH(witnesses) = change;
	return witnesses;
}

/* Returns, for the caller to free, whether each change may be the same code doing the same work. */
static bool *find_steady(const struct pairing *pairing, const struct noise *noise)
{
	bool *is_steady = XCNEWVEC(bool, pairing->changes.length);

	FOR_EACH (change, pairing->changes)
		is_steady[change->number] =
			change->is_shown && !change->is_profiler && !change->self.is_beyond_noise &&
			has_steady_calls(pairing, change) &&
			!noise_is_exceeded(noise, &change->self, drift_by(MOST_DRIFT));
	return is_steady;
}

static struct figure add_up_selves(const struct pairing *pairing, const bool *is_chosen)
{
	struct figure sum = { 0 };

	FOR_EACH (change, pairing->changes)
		for (enum side side = OLD; is_chosen[change->number] && side < SIDES; side++)
			sum.cost[side] += change->self.cost[side];
	return sum;
}

static double factor_of(const struct figure *witness, const struct figure *judged)
{
	enum side slow = figure_slower_side(judged);

	return witness->cost[slow] / witness->cost[other_side(slow)];
}

static struct testimony ask_witnesses(const struct witnesses *witnesses,
				      const struct change *change)
{
	struct testimony testimony = { .most = 1, .calls_count = true };

	FOR_EACH (witness, *witnesses)
		if (*witness != change)
			testimony.most = fmax(testimony.most,
					      factor_of(&(*witness)->self, &change->self));
	return testimony;
}

static bool is_beyond_noise(const struct pairing *pairing, const struct noise *noise,
			    const struct change *change, const struct figure *figure,
			    struct testimony testimony)
{
	enum side slow = figure_slower_side(figure);
	struct drift most = drift_by(testimony.most);
	struct drift rest = testimony.rest ? noise_find_drift(noise, testimony.rest, slow) : most;
	const struct change *counted = counted_for(pairing, change);
	/* Calls that grew by more are the better explanation. */
	bool calls_explain = testimony.calls_count && change_compares_calls(counted) &&
			     (double)counted->calls[slow] >
				     fmax(most.factor, rest.factor) *
					     (double)counted->calls[other_side(slow)];

	if (change->is_profiler)
		return false;
	if (pairing->knows_spread || calls_explain)
		return noise_is_exceeded(noise, figure, drift_by(1));
	return noise_is_exceeded(noise, figure, drift_by(MOST_DRIFT)) ||
	       (noise_is_exceeded(noise, figure, most) && noise_is_exceeded(noise, figure, rest));
}

static void judge_whole(struct pairing *pairing, const struct noise *noise)
{
	struct change *whole = &pairing->whole;
	AUTO(witnesses) struct witnesses witnesses = find_witnesses(pairing);
	AUTO(pointer) bool *is_steady = find_steady(pairing, noise);
	struct figure rest = add_up_selves(pairing, is_steady);
	struct testimony testimony = ask_witnesses(&witnesses, whole);

	/* The rest is a part of the whole, so its sampling adds no noise. */
	if (2 * figure_sum(&rest) > figure_sum(&whole->self) && shows_speed(pairing, &rest))
		testimony.most = fmax(testimony.most, factor_of(&rest, &whole->self));
	whole->self.is_beyond_noise = is_beyond_noise(pairing, noise, whole, &whole->self,
						      testimony);
}

void witnesses_judge_selves(struct pairing *pairing, const struct noise *noise)
{
	AUTO(witnesses) struct witnesses witnesses = find_witnesses(pairing);
	AUTO(pointer) bool *is_steady = find_steady(pairing, noise);
	struct figure steady = add_up_selves(pairing, is_steady);

	FOR_EACH (change, pairing->changes) {
		struct testimony testimony = ask_witnesses(&witnesses, change);
		struct figure rest = steady;

		for (enum side side = OLD; is_steady[change->number] && side < SIDES; side++)
			rest.cost[side] -= change->self.cost[side];
		/*
		 * Little else can tell the speed for a function that has most of the time.  Its
		 * change is taken as real, lest --fail-above pass it.  But with --own-code nearly
		 * every program has such a function, and it is judged like a total.
		 */
		if (shows_speed(pairing, &rest) &&
		    (pairing->is_own_code || figure_sum(&rest) >= figure_sum(&change->self)))
			testimony.rest = &rest;
		else if (pairing->is_own_code)
			testimony.most = MOST_DRIFT;
		change->self.is_beyond_noise = is_beyond_noise(pairing, noise, change,
							       &change->self, testimony);
	}
	judge_whole(pairing, noise);
}

/* Returns, for the caller to free, the self cost of the chosen changes outside each total. */
static struct figure *find_outside(const struct pairing *pairing, const bool *is_chosen)
{
	size_t count = pairing->changes.length;
	struct figure *outside = XCNEWVEC(struct figure, count);

	for (enum side side = OLD; side < SIDES; side++) {
		const struct side_samples *samples = &pairing->samples[side];
		AUTO(pointer) double *by_frame = XCNEWVEC(double, samples->frames.length);

		FOR_EACH (sample, *samples)
			if (is_chosen[sample->change])
				by_frame[sample->frame] += sample->value;
		side_samples_add_callees(samples, by_frame);

		AUTO(pointer) double *inside = side_samples_by_change(samples, by_frame, count);

		for (size_t i = 0; i < count; i++)
			outside[i].cost[side] = by_frame[FRAME_TOP] - inside[i];
	}
	return outside;
}

/* Raises each total's factor to that of the witness outside it.  There are at most 20 witnesses. */
static void ask_about_totals(const struct pairing *pairing, const struct change *witness,
			     double *factors)
{
	AUTO(pointer) bool *is_witness = XCNEWVEC(bool, pairing->changes.length);

	is_witness[witness->number] = true;

	AUTO(pointer) struct figure *outside = find_outside(pairing, is_witness);

	for (size_t i = 0; i < pairing->changes.length; i++)
		if (shows_speed(pairing, &outside[i]))
			factors[i] = fmax(factors[i],
					  factor_of(&outside[i], &pairing->changes.items[i].total));
}

struct figure *witnesses_judge_totals(struct pairing *pairing, const struct noise *of_selves,
				      const struct noise *of_totals)
{
	AUTO(witnesses) struct witnesses witnesses = find_witnesses(pairing);
	AUTO(pointer) bool *is_steady = find_steady(pairing, of_selves);
	AUTO(pointer) double *factors = XCNEWVEC(double, pairing->changes.length);
	struct figure *rests = find_outside(pairing, is_steady);

	FOR_EACH (witness, witnesses)
		ask_about_totals(pairing, *witness, factors);
	FOR_EACH (change, pairing->changes) {
		struct testimony testimony = {
			.most = MOST_DRIFT,
			.calls_count = !change->is_inlined,
		};

		if (shows_speed(pairing, &rests[change->number])) {
			testimony.rest = &rests[change->number];
			testimony.most = fmax(factors[change->number], 1);
		}
		change->total.is_beyond_noise = change_is_leaf(change) ?
							change->self.is_beyond_noise :
							is_beyond_noise(pairing, of_totals, change,
									&change->total, testimony);
	}
	return rests;
}
