/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/comparison.h"

#include <inttypes.h>
#include <math.h>

#include "load/identity.h"
#include "query/hooks.h"

/* The chance that noise alone marks any function at all in one comparison. */
#define FALSE_ALARM_RATE 0.02

/*
 * A witness is a function that shows the machine's speed: it has this share of the time, and its
 * calls have hardly changed.
 */
#define LEAST_WITNESS_SHARE 0.05
#define MOST_WITNESS_CALLS_CHANGE 0.01

/* No machine is taken to change its speed by a larger factor. */
#define MOST_DRIFT 2.0

enum { LEAST_RUNS = 3, LEAST_WITNESS_SAMPLES = 20 };

/* The sums of one cost over the runs, from which its spread follows. */
struct power_sums {
	double sum, squares;
};

struct noise {
	double period;
	size_t run_count;
	bool knows_spread;
	struct power_sums total, *symbols;
};

struct judge {
	const struct noise *noises; /* by side */
	double sampling_deviations, spread_deviations;
	ARRAY(const struct change *) witnesses;
};

static void noise_fini(struct noise *noise)
{
	free(noise->symbols);
}

static void power_sums_add(struct power_sums *power_sums, double cost)
{
	power_sums->sum += cost;
	power_sums->squares += cost * cost;
}

/* The relative standard error of the sum. */
static double find_spread(const struct noise *noise, struct power_sums power_sums)
{
	double count = (double)noise->run_count;

	if (!noise->knows_spread || power_sums.sum <= 0)
		return 0;
	return sqrt(fmax(count * power_sums.squares / pow(power_sums.sum, 2) - 1, 0) / (count - 1));
}

static struct noise find_noise(struct compared side)
{
	const struct profile *profile = side.graph->profile;
	const struct costs *costs = side.graph->costs;
	/* A process's CPU clock says nothing of a part of its run, or of another measure. */
	bool uses_clock = costs->measure == MEASURE_CPU_TIME && !costs->is_narrowed &&
			  time_range_is_whole(costs->selection.settings->range);
	AUTO(counter) struct counter totals = { 0 }, times = { 0 };

	FOR_EACH_PROCESS (process, *profile)
		counter_add(&totals, (struct counter_key){ .first = process->run_id },
			    uses_clock ? process->cpu_ns : 0);
	FOR_EACH (sample, costs->samples) {
		if (sample->thread == NO_POSITION)
			continue;

		uint64_t run = costs->selection.threads.items[sample->thread]->process->run_id;
		uint32_t symbol = costs->stacks.items[sample->stack].function;
		uint64_t value = (uint64_t)fmin(sample->value, 1e18);

		counter_add(&totals, (struct counter_key){ .first = run }, uses_clock ? 0 : value);
		counter_add(&times, (struct counter_key){ run, symbol, 0 }, value);
	}

	struct noise noise = {
		.period = costs_period(costs, costs->sampling->lowest_rate),
		.run_count = totals.length + profile->classic_files,
		.knows_spread = totals.length >= LEAST_RUNS && !profile->classic_files,
		.symbols = XCNEWVEC(struct power_sums, costs->symtab->symbols.length),
	};

	FOR_EACH (run, totals)
		power_sums_add(&noise.total, (double)run->count);
	FOR_EACH (time, times)
		power_sums_add(&noise.symbols[time->key.second], (double)time->count);
	return noise;
}

static struct change *change_named(struct comparison *comparison, struct counter *index,
				   const char *text)
{
	const char *name = strings_keep(&comparison->names, text);
	size_t position = counter_position(index, counter_key_of(name));

	if (position == comparison->changes.length)
		ARRAY_PUSH(comparison->changes) = (struct change){ .name = name };
	return &comparison->changes.items[position];
}

/* For the caller to free.  It has no address, so all stretches of a line share one name. */
static char *name_of_row(const struct graph *graph, const struct row *row)
{
	const struct location *location = &row->part->location;
	const char *name = row->inlined_name ? row->inlined_name : row->node->name;

	if (!graph->by_line || !location->path)
		return xstrdup(name);
	return text_format("%s (%s:%" PRIu32 ")", name, lbasename(location->path), location->line);
}

static void add_side(struct comparison *comparison, struct counter *index,
		     const struct graph *graph, const struct noise *noise, enum side side)
{
	comparison->total.spread[side] = find_spread(noise, noise->total);
	FOR_EACH (row, graph->rows) {
		AUTO(pointer) char *name = name_of_row(graph, row);
		uint64_t calls = row->part->is_entry ? row->node->calls + row->node->inner_calls :
						       0;
		struct power_sums power_sums = noise->symbols[row->part->location.symbol];

		/* Calls stay with the function, because its first line may have moved. */
		if (calls) {
			struct change *called = change_named(comparison, index, row->node->name);

			called->calls[side] += calls;
			called->knows_calls[side] = true;
			called->counted = row->node;
		}
		if (calls && graph->by_line && row->part->self <= 0)
			continue;

		struct change *change = change_named(comparison, index, name);

		change->cost[side] += row->part->self;
		/* Time that no sample saw has no spread of its own. */
		change->spread[side] =
			fmax(change->spread[side],
			     find_spread(noise, power_sums.sum > 0 ? power_sums : noise->total));
		if (row->part->location.symbol != SYMBOL_ID_PROFILER)
			comparison->total.cost[side] += row->part->self;
	}
}

/* What one side shows of the functions that have calls only on the other. */
struct search {
	struct compared side;
	struct hooks hooks;
	struct strings names;
	struct counter doubts; /* by module and name: the functions that may have been called */
	bool *lacks_names; /* by module */
};

static void search_fini(struct search *search)
{
	hooks_fini(&search->hooks);
	strings_fini(&search->names);
	counter_fini(&search->doubts);
	free(search->lacks_names);
}

static struct counter_key name_key(struct search *search, size_t module, const char *name)
{
	return (struct counter_key){ module, (uintptr_t)strings_keep(&search->names, name), 0 };
}

static void search_init(struct search *search, struct compared side)
{
	const struct symtab *symtab = side.graph->symtab;

	*search = (struct search){ side, .lacks_names = XCNEWVEC(bool, symtab->modules.length) };
	hooks_init(&search->hooks, side.graph->costs);
	for (size_t i = 0; i < symtab->modules.length; i++) {
		const struct object *object = symtab->modules.items[i].object;

		search->lacks_names[i] = !object || object->is_stripped;
	}
	FOR_EACH (symbol, symtab->symbols)
		if (symbol->kind == SYMBOL_FUNCTION || symbol->kind == SYMBOL_MERGED)
			counter_add(
				&search->doubts, name_key(search, symbol->module, symbol->name),
				!hooks_prove_unused(&search->hooks,
						    (uint32_t)(symbol - symtab->symbols.items)));
	FOR_EACH (node, side.graph->functions)
		if (node->symbol->kind == SYMBOL_UNNAMED && node->calls)
			search->lacks_names[node->symbol->module] = true;
}

static bool is_called_from_elsewhere(const struct node *node)
{
	FOR_EACH (call, node->callers)
		if ((*call)->caller->symbol->module != node->symbol->module)
			return true;
	return node->outside_calls;
}

/*
 * For a library that is not in this side's table, as it has neither calls nor samples.  A record
 * need not list such a one, so its absence does not show that it never ran.
 */
static bool has_same_library(const struct search *search, const struct module *library)
{
	bool is_listed = false;

	FOR_EACH_PROCESS (process, *search->side.graph->profile)
		FOR_EACH (module, process->mappings) {
			enum likeness likeness = mapping_likeness(module, library->object);

			if (likeness == LIKENESS_NAME)
				return false;
			is_listed |= likeness == LIKENESS_SAME && !module->is_used;
		}
	return is_listed && !search->side.graph->profile->classic_files;
}

/* Whether the searched side proves that a function of the other side had no calls. */
static bool was_unused(struct search *search, const struct search *other, const struct node *node)
{
	const struct profile *profile = search->side.graph->profile;
	const struct symbol *symbol = node->symbol;
	const struct module *module = symbol_module(other->hooks.symtab, symbol);
	size_t number = 0;

	/* Other runtimes drop the calls that come from outside the executable. */
	if (!search->hooks.is_on || symbol->kind != SYMBOL_FUNCTION ||
	    (profile->has_foreign && is_called_from_elsewhere(node)))
		return false;
	if (symbol->module) {
		for (number = 1; number < profile->symtab->modules.length; number++)
			if (!strcmp(profile->symtab->modules.items[number].name, module->name))
				break;
		if (number == profile->symtab->modules.length)
			return hooks_found_in(&other->hooks, symbol) &&
			       has_same_library(search, module);
	}

	struct counter_key key = name_key(search, number, symbol->name);

	/* A function that this build does not have had no calls in it. */
	if (!counter_has(&search->doubts, key))
		return !search->lacks_names[number];

	size_t position = counter_position(&search->doubts, key);

	return !search->doubts.items[position].count;
}

/* Finds which missing counts are 0, and adds up the functions that have a count on both sides. */
static void settle_calls(struct comparison *comparison, const struct compared sides[SIDES],
			 struct notes *notes)
{
	struct change *total = &comparison->total;
	struct search searches[SIDES];

	for (enum side side = OLD; side < SIDES; side++)
		search_init(&searches[side], sides[side]);
	for (enum side side = OLD; side < SIDES; side++) {
		size_t unknown = 0;

		FOR_EACH (change, comparison->changes)
			if (change->counted && !change->knows_calls[side]) {
				change->knows_calls[side] = was_unused(
					&searches[side], &searches[side == OLD ? NEW : OLD],
					change->counted);
				unknown += !change->knows_calls[side];
			}
		if (unknown)
			note(notes,
			     "the %s may not have counted %zu function%s that the other did; such calls are blank, and are left out of the total and of --fail-on=calls",
			     side_name(side), unknown, unknown == 1 ? "" : "s");
	}
	for (enum side side = OLD; side < SIDES; side++) {
		FOR_EACH (change, comparison->changes)
			if (change_compares_calls(change)) {
				total->calls[side] += change->calls[side];
				total->knows_calls[side] = true;
			}
		search_fini(&searches[side]);
	}
}

/* The normal deviate that is exceeded that seldom, on either side; for small chances. */
static double normal_deviations(double chance)
{
	double square = -2 * log(chance);

	return sqrt(square - log(M_PI / 2 * square));
}

/* Student's t for the same chance, nearly: a few runs tell their spread only roughly. */
static double student_deviations(double normal, double freedom)
{
	return sqrt(freedom * expm1(normal * normal * (freedom - 1.5) / pow(freedom - 1, 2)));
}

static bool is_profiler(const struct change *change)
{
	return !strcmp(change->name, "<profiler>");
}

static bool is_witness(const struct change *change, const struct comparison *comparison,
		       const struct noise noises[SIDES])
{
	/* The hooks have no count of their own, but run for every call. */
	const struct change *counted = is_profiler(change) ? &comparison->total : change;

	for (int side = OLD; side < SIDES; side++)
		if (change->cost[side] <= fmax(LEAST_WITNESS_SHARE * comparison->total.cost[side],
					       LEAST_WITNESS_SAMPLES * noises[side].period))
			return false;
	return fabs(change_growth(counted, CHANGE_OF_CALLS)) <=
	       MOST_WITNESS_CALLS_CHANGE * (double)counted->calls[OLD];
}

static struct judge make_judge(const struct comparison *comparison,
			       const struct noise noises[SIDES])
{
	struct judge judge = { .noises = noises };
	double tests = 1;

	FOR_EACH (change, comparison->changes) {
		tests += change->cost[OLD] + change->cost[NEW] > 0;
		if (!comparison->knows_spread && is_witness(change, comparison, noises))
			ARRAY_PUSH(judge.witnesses) = change;
	}

	/* The more functions there are, the further one strays by chance. */
	double chance = FALSE_ALARM_RATE / tests;

	judge.sampling_deviations = sqrt(-2 * log(chance));
	if (comparison->knows_spread)
		judge.spread_deviations = student_deviations(
			normal_deviations(chance),
			(double)(noises[OLD].run_count + noises[NEW].run_count - 2));
	return judge;
}

static void judge_fini(struct judge *judge)
{
	free(judge->witnesses.items);
}

/*
 * How much slower the machine may have been on that side.  It does not slow all code alike, so
 * this is the most that any other function lost, and not their mean.
 */
static double find_drift(const struct judge *judge, const struct change *change, enum side slow)
{
	enum side fast = slow == OLD ? NEW : OLD;
	double drift = 1;

	FOR_EACH (witness, judge->witnesses)
		if (*witness != change)
			drift = fmax(drift, (*witness)->cost[slow] / (*witness)->cost[fast]);
	drift = fmin(drift, MOST_DRIFT);
	if (!change_compares_calls(change))
		return drift;
	/* Calls that grew by more are the better explanation. */
	return (double)change->calls[slow] > drift * (double)change->calls[fast] ? 1 : drift;
}

static enum side slower_side(const struct change *change)
{
	return change_growth(change, CHANGE_OF_COST) > 0 ? NEW : OLD;
}

/* Samples are taken as a Poisson process, which overstates their noise. */
static bool is_beyond_noise(const struct judge *judge, const struct change *change)
{
	double drift = find_drift(judge, change, slower_side(change));
	double excess = 0, sampling = 0, spread = 0;

	for (enum side side = OLD; side < SIDES; side++) {
		bool is_slower = side == slower_side(change);
		double cost = change->cost[side], period = judge->noises[side].period;

		excess += is_slower ? cost : -drift * cost;
		sampling += (cost + period) * period * (is_slower ? 1 : drift * drift);
		spread += pow(cost * change->spread[side], 2);
	}
	/* The spread between runs includes their sampling. */
	return excess > fmax(judge->sampling_deviations * sqrt(sampling),
			     judge->spread_deviations * sqrt(spread));
}

/* A witness that has really changed says nothing about the machine. */
static void dismiss_changed_witnesses(struct judge *judge)
{
	size_t kept = 0;

	FOR_EACH (witness, judge->witnesses)
		if (!(*witness)->is_beyond_noise || is_profiler(*witness))
			judge->witnesses.items[kept++] = *witness;
	judge->witnesses.length = kept;
}

static void mark_changes(struct comparison *comparison, const struct noise noises[SIDES])
{
	AUTO(judge) struct judge judge = make_judge(comparison, noises);

	FOR_EACH (change, comparison->changes)
		change->is_beyond_noise = is_beyond_noise(&judge, change);
	dismiss_changed_witnesses(&judge);
	comparison->total.is_beyond_noise = is_beyond_noise(&judge, &comparison->total);
}

static int by_weight(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	ORDER_BY(b->is_beyond_noise, a->is_beyond_noise);
	ORDER_BY(fabs(change_growth(b, CHANGE_OF_COST)), fabs(change_growth(a, CHANGE_OF_COST)));
	ORDER_BY(fabs(change_growth(b, CHANGE_OF_CALLS)), fabs(change_growth(a, CHANGE_OF_CALLS)));
	return strcmp(a->name, b->name);
}

void comparison_init(struct comparison *comparison, const struct compared sides[SIDES],
		     struct notes *notes)
{
	AUTO(counter) struct counter index = { 0 };
	struct noise noises[SIDES] = { find_noise(sides[OLD]), find_noise(sides[NEW]) };

	*comparison = (struct comparison){ .paths = { sides[OLD].path, sides[NEW].path },
					   .measure = &sides[NEW].graph->sampling->measure,
					   .total.name = "<total>",
					   .knows_spread = noises[OLD].knows_spread &&
							   noises[NEW].knows_spread };
	add_side(comparison, &index, sides[OLD].graph, &noises[OLD], OLD);
	add_side(comparison, &index, sides[NEW].graph, &noises[NEW], NEW);
	settle_calls(comparison, sides, notes);
	mark_changes(comparison, noises);
	ARRAY_SORT(comparison->changes, by_weight);
	if (noises[OLD].run_count != noises[NEW].run_count)
		note(notes,
		     "the old profile has %zu runs and the new one %zu; their sums are compared as they are",
		     noises[OLD].run_count, noises[NEW].run_count);
	noise_fini(&noises[OLD]);
	noise_fini(&noises[NEW]);
}

void comparison_fini(struct comparison *comparison)
{
	free(comparison->changes.items);
	strings_fini(&comparison->names);
}

static bool exceeds(const struct change *change, enum change_kind kind, double limit)
{
	return change_growth(change, kind) > limit &&
	       (kind == CHANGE_OF_CALLS || change->is_beyond_noise);
}

const struct change *comparison_find_regression(const struct comparison *comparison,
						enum change_kind kind, double percent)
{
	const struct change *total = &comparison->total;
	double limit = percent / 100 *
		       (kind == CHANGE_OF_COST ? total->cost[OLD] : (double)total->calls[OLD]);

	if (exceeds(total, kind, limit))
		return total;
	FOR_EACH (change, comparison->changes)
		if (!is_profiler(change) && exceeds(change, kind, limit))
			return change;
	return NULL;
}
