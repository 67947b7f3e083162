/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/verdicts.h"

#include "analysis/compare/witnesses.h"

/* The chance that noise alone marks any self cost, and any total.  gprof-lite(1) states the sum. */
#define FALSE_ALARMS_OF_SELVES 0.02
#define FALSE_ALARMS_OF_TOTALS 0.01

/* The cost of the marked code within a figure, by the side on which that code is slower. */
struct proven {
	struct figure slower_on[SIDES];
};

struct judge {
	struct pairing *pairing;
	struct noise of_selves, of_totals;
	struct figure unmarked; /* all samples that are in no marked code */
};

static struct judge make_judge(struct pairing *pairing)
{
	size_t selves = 1, totals = 1;

	FOR_EACH (change, pairing->changes) {
		selves += figure_sum(&change->self) > 0;
		totals += !change_is_leaf(change);
	}
	return (struct judge){
		pairing,
		noise_for(pairing->samples, FALSE_ALARMS_OF_SELVES,
			  selves + pairing->shares.length),
		.of_totals = noise_for(pairing->samples, FALSE_ALARMS_OF_TOTALS, totals),
	};
}

/* The marked figure that the sample's own cost is in, or NULL. */
static const struct figure *marked_self(const struct pairing *pairing,
					const struct side_sample *sample)
{
	const struct figure *self = &pairing->changes.items[sample->change].self;

	if (!self->is_beyond_noise && pairing->is_own_code)
		self = &pairing->shares.items[sample->share].figure;
	return self->is_beyond_noise ? self : NULL;
}

/*
 * Returns, for the caller to free, the cost under each frame of one side that is in code which is
 * marked as slower on the given side.  Where marks nest, the outer one holds.
 */
static double *find_marked(const struct pairing *pairing, const struct side_samples *samples,
			   enum side slow)
{
	AUTO(pointer) double *all = XCNEWVEC(double, samples->frames.length);
	double *marked = XCNEWVEC(double, samples->frames.length);

	FOR_EACH (sample, *samples) {
		const struct figure *self = marked_self(pairing, sample);

		all[sample->frame] += sample->value;
		if (self && figure_slower_side(self) == slow)
			marked[sample->frame] += sample->value;
	}
	side_samples_add_callees(samples, all);
	for (size_t i = samples->frames.length; i-- > 1;) {
		const struct keyed_frame *frame = &samples->frames.items[i];
		const struct figure *total = &pairing->changes.items[frame->key].total;

		if (total->is_beyond_noise)
			marked[i] = figure_slower_side(total) == slow ? all[i] : 0;
		marked[frame->parent] += marked[i];
	}
	return marked;
}

/* Returns what is proven in each total, and after those in the whole.  The caller frees that. */
static struct proven *find_proven(struct judge *judge)
{
	const struct pairing *pairing = judge->pairing;
	size_t count = pairing->changes.length;
	struct proven *proven = XCNEWVEC(struct proven, count + 1);

	for (enum side side = OLD; side < SIDES; side++) {
		const struct side_samples *samples = &pairing->samples[side];

		FOR_EACH (sample, *samples)
			if (!pairing->changes.items[sample->change].is_profiler)
				judge->unmarked.cost[side] += sample->value;
		for (enum side slow = OLD; slow < SIDES; slow++) {
			AUTO(pointer) double *marked = find_marked(pairing, samples, slow);
			AUTO(pointer) double *sums = side_samples_by_change(samples, marked, count);

			for (size_t i = 0; i < count; i++)
				proven[i].slower_on[slow].cost[side] = sums[i];
			proven[count].slower_on[slow].cost[side] = marked[FRAME_TOP];
			judge->unmarked.cost[side] -= marked[FRAME_TOP];
		}
	}
	return proven;
}

/* For code that was partly replaced by other code: work may only have moved, while the speed
 * changed. */
static struct drift drift_of_unmarked(const struct judge *judge, enum side slow)
{
	if (!shows_speed(judge->pairing, &judge->unmarked))
		return drift_by(MOST_DRIFT);

	struct drift drift = noise_find_drift(&judge->of_totals, &judge->unmarked, slow);

	drift.factor = fmax(drift.factor, 1);
	return drift;
}

/*
 * Whether the marked code in a figure proves its change.  That code's net change must stand out
 * even from the noise of the whole figure, and must not be undone by the code beside it.  The rest
 * is the steady code outside the figure, or NULL.
 */
static bool is_proven(const struct judge *judge, const struct noise *noise,
		      const struct figure *figure, const struct proven *proven,
		      const struct figure *rest)
{
	enum side slow = figure_slower_side(figure);
	const struct figure *along = &proven->slower_on[slow];
	const struct figure *against = &proven->slower_on[other_side(slow)];
	struct figure net = { 0 }, sampled = { 0 };
	struct drift inside = drift_of_unmarked(judge, slow), outside = drift_by(1);

	for (enum side side = OLD; side < SIDES; side++) {
		net.cost[side] = along->cost[side] + against->cost[side];
		sampled.cost[side] = figure->cost[side];
	}
	if (figure_sum(against) <= 0 && !shows_speed(judge->pairing, &judge->unmarked))
		inside = drift_by(1);
	if (rest && shows_speed(judge->pairing, rest))
		outside = drift_by(fmax(noise_find_drift(noise, rest, slow).factor, 1));
	return figure_slower_side(&net) == slow &&
	       (noise_is_exceeded(noise, &net, inside) ||
		noise_is_exceeded(noise, &net, drift_by(MOST_DRIFT))) &&
	       figure_excess(&net, inside) > noise_of_sampling(noise, figure) &&
	       noise_is_exceeded(noise, &sampled, outside);
}

/* With --own-code, a library call that has come or gone proves the self cost that it is part of. */
static void prove_selves(const struct judge *judge)
{
	struct pairing *pairing = judge->pairing;
	AUTO(pointer) struct proven *proven = XCNEWVEC(struct proven, pairing->changes.length);

	FOR_EACH (share, pairing->shares) {
		const struct figure *figure = &share->figure;

		for (enum side side = OLD; figure->is_beyond_noise && side < SIDES; side++)
			proven[share->change].slower_on[figure_slower_side(figure)].cost[side] +=
				figure->cost[side];
	}
	FOR_EACH (change, pairing->changes)
		change->self.is_beyond_noise |= is_proven(judge, &judge->of_selves, &change->self,
							  &proven[change->number], NULL);
}

static bool hides_cost(const struct pairing *pairing)
{
	FOR_EACH (change, pairing->changes)
		if (!change->is_shown && figure_sum(&change->total) > 0)
			return true;
	return false;
}

static void prove_totals(const struct judge *judge, const struct proven *proven,
			 const struct figure *rests)
{
	struct pairing *pairing = judge->pairing;
	struct figure *whole = &pairing->whole.self;

	FOR_EACH (change, pairing->changes)
		change->total.is_beyond_noise |=
			change_is_leaf(change) ?
				change->self.is_beyond_noise :
				is_proven(judge, &judge->of_totals, &change->total,
					  &proven[change->number], &rests[change->number]);
	/* The whole is without hidden code, so that must not prove it. */
	if (!hides_cost(pairing))
		whole->is_beyond_noise |= is_proven(judge, &judge->of_selves, whole,
						    &proven[pairing->changes.length], NULL);
}

/* A total that has only lost its samples to cut stacks has not become faster. */
static void doubt_cut_totals(const struct judge *judge)
{
	const struct side_samples *samples = judge->pairing->samples;

	FOR_EACH (change, judge->pairing->changes) {
		enum side slow = figure_slower_side(&change->total), fast = other_side(slow);
		double lost = samples[fast].without_callers - samples[slow].without_callers;
		struct figure most = { .cost = { change->total.cost[OLD],
						 change->total.cost[NEW] } };

		if (lost <= 0 || change_is_leaf(change))
			continue;
		most.cost[fast] += lost;
		change->total.is_beyond_noise &= figure_slower_side(&most) == slow &&
						 noise_is_exceeded(&judge->of_totals, &most,
								   drift_by(1));
	}
}

static void keep_if_borne_out(const struct judge *judge, struct figure *figure,
			      const struct figure *sum)
{
	enum side slow = figure_slower_side(figure);

	figure->is_beyond_noise &=
		figure_slower_side(sum) == slow &&
		(noise_is_exceeded(&judge->of_selves, sum, drift_of_unmarked(judge, slow)) ||
		 noise_is_exceeded(&judge->of_selves, sum, drift_by(MOST_DRIFT)));
}

/*
 * An unmatched line may well be on the other side too, as another unmatched line or as code without
 * lines.  So it keeps its mark only if all such code of its function has changed that way.
 */
static void doubt_unmatched_lines(const struct judge *judge)
{
	const struct changes *changes = &judge->pairing->changes;
	AUTO(counter) struct counter functions = { 0 }; /* with the number of those lines */

	FOR_EACH (change, *changes)
		if (change_is_unmatched(change))
			counter_add(&functions, counter_key_of(change->function), 1);

	AUTO(pointer) struct figure *selves = XCNEWVEC(struct figure, functions.length);
	AUTO(pointer) struct figure *totals = XCNEWVEC(struct figure, functions.length);
	ARRAY(struct change *) doubted = { 0 };

	FOR_EACH (change, *changes)
		if (change_is_unmatched(change) ||
		    (!change->path && counter_has(&functions, counter_key_of(change->function))))
			ARRAY_PUSH(doubted) = change;
	FOR_EACH (change, doubted) {
		size_t at = counter_position(&functions, counter_key_of((*change)->function));

		for (enum side side = OLD; side < SIDES; side++) {
			selves[at].cost[side] += (*change)->self.cost[side];
			totals[at].cost[side] += (*change)->total.cost[side];
		}
	}
	FOR_EACH (change, doubted) {
		size_t at = counter_position(&functions, counter_key_of((*change)->function));

		keep_if_borne_out(judge, &(*change)->self, &selves[at]);
		keep_if_borne_out(judge, &(*change)->total, &totals[at]);
	}
	free(doubted.items);
}

void verdicts_give(struct pairing *pairing)
{
	struct judge judge = make_judge(pairing);
	AUTO(pointer) struct figure *rests = NULL;

	witnesses_judge_selves(pairing, &judge.of_selves);
	FOR_EACH (share, pairing->shares)
		share->figure.is_beyond_noise =
			!pairing->changes.items[share->change].is_profiler &&
			noise_is_exceeded(&judge.of_selves, &share->figure, drift_by(MOST_DRIFT));
	if (pairing->has_totals)
		rests = witnesses_judge_totals(pairing, &judge.of_selves, &judge.of_totals);
	doubt_cut_totals(&judge);

	AUTO(pointer) struct proven *proven = find_proven(&judge);

	prove_selves(&judge);
	if (rests)
		prove_totals(&judge, proven, rests);
	doubt_cut_totals(&judge);
	doubt_unmatched_lines(&judge);
}
