/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/compare/comparison.h"

#include <inttypes.h>

#include "analysis/compare/call_counts.h"
#include "analysis/compare/verdicts.h"
#include "base/text.h"
#include "symbols/spelling/short_names.h"

/* For the caller to free.  It has no address, so all stretches of a line share one name. */
static char *name_change(const struct change *change, const char *function)
{
	const uint32_t *line = change->line;

	if (!change->path)
		return xstrdup(function);

	AUTO(pointer)
	char *name = text_format("%s (%s:%" PRIu32 ")", function, lbasename(change->path),
				 line[NEW] ? line[NEW] : line[OLD]);

	if (change_is_unmatched(change))
		return text_format("%s [unmatched %s line]", name, line[NEW] ? "new" : "old");
	return line[OLD] == line[NEW] ? xstrdup(name) :
					text_format("%s [was line %" PRIu32 "]", name, line[OLD]);
}

/* Names are shortened only now, as what tells them apart may be different in each build. */
static void name_changes(struct comparison *comparison, enum name_form form)
{
	struct change *changes = comparison->changes.items;
	size_t count = comparison->changes.length;
	AUTO(pointer) char **labels = XNEWVEC(char *, count);

	for (size_t i = 0; i < count; i++)
		labels[i] = xstrdup(changes[i].name);
	if (form == NAME_SHORT)
		names_shorten(labels, count);
	for (size_t i = 0; i < count; i++) {
		AUTO(pointer) char *label = labels[i], *name = name_change(&changes[i], label);

		changes[i].name = strings_keep(&comparison->names, name);
	}
}

static void drop_hidden(struct comparison *comparison)
{
	size_t kept = 0;

	FOR_EACH (change, comparison->changes)
		if (change->is_in_flat_profile ||
		    (change->is_shown && figure_sum(&change->total) > 0))
			comparison->changes.items[kept++] = *change;
	comparison->changes.length = kept;
}

static double size_of(const struct figure *figure)
{
	return fabs(figure_growth(figure));
}

static int by_self(const void *left, const void *right)
{
	const struct change *a = left, *b = right;

	ORDER_BY(b->self.is_beyond_noise, a->self.is_beyond_noise);
	ORDER_BY(size_of(&b->self), size_of(&a->self));
	ORDER_BY(fabs(change_growth_of_calls(b)), fabs(change_growth_of_calls(a)));
	return strcmp(a->name, b->name);
}

static int by_change_of_total(const void *left, const void *right)
{
	const struct change *const *a = left, *const *b = right;

	ORDER_BY(size_of(&(*b)->total), size_of(&(*a)->total));
	ORDER_BY(*a, *b);
	return 0;
}

static int callee_first(const void *left, const void *right)
{
	const struct change *const *a = left, *const *b = right;

	ORDER_BY(figure_sum(&(*a)->total), figure_sum(&(*b)->total));
	/* Callees are met after their callers. */
	ORDER_BY((*b)->number, (*a)->number);
	return 0;
}

/* One change shows in a whole chain of callers, and noise must not decide their order. */
static void list_changed_totals(struct comparison *comparison)
{
	FOR_EACH (change, comparison->changes)
		if (change->total.is_beyond_noise)
			ARRAY_PUSH(comparison->changed_totals) = change;
	ARRAY_SORT(comparison->changed_totals, by_change_of_total);

	const struct change **items = comparison->changed_totals.items;
	size_t count = comparison->changed_totals.length;

	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count &&
		       2 * size_of(&items[end]->total) >= size_of(&items[first]->total))
			end++;
		qsort(items + first, end - first, sizeof(*items), callee_first);
	}
}

static void add_notes(const struct comparison *comparison, const struct pairing *pairing,
		      struct notes *notes)
{
	const size_t *runs = comparison->run_counts;
	bool old_has_stacks = pairing->samples[OLD].has_stacks;

	if (runs[OLD] != runs[NEW])
		note(notes,
		     "the old profile has %zu runs and the new one %zu; their sums are compared as they are",
		     runs[OLD], runs[NEW]);
	if (!comparison->has_totals)
		note(notes,
		     "totals with callees are not compared, because they need stacks, which the %s lacks; only a record has them",
		     side_name(old_has_stacks ? NEW : OLD));
}

void comparison_init(struct comparison *comparison, const struct compared sides[SIDES],
		     struct notes *notes)
{
	AUTO(pairing) struct pairing pairing;

	*comparison = (struct comparison){ .paths = { sides[OLD].path, sides[NEW].path },
					   .measure = &sides[NEW].graph->sampling->measure };
	pairing_init(&pairing, sides, &comparison->names);
	call_counts_settle(&pairing.changes, &pairing.whole, sides, notes);
	verdicts_give(&pairing);

	comparison->changes = pairing.changes;
	pairing.changes = (struct changes){ 0 };
	comparison->whole = pairing.whole;
	comparison->has_totals = pairing.has_totals;
	comparison->knows_spread = pairing.knows_spread;
	for (enum side side = OLD; side < SIDES; side++)
		comparison->run_counts[side] = pairing.samples[side].run_count;
	drop_hidden(comparison);
	name_changes(comparison, sides[NEW].graph->settings.name_form);
	ARRAY_SORT(comparison->changes, by_self);
	list_changed_totals(comparison);
	add_notes(comparison, &pairing, notes);
}

void comparison_fini(struct comparison *comparison)
{
	free(comparison->changes.items);
	free(comparison->changed_totals.items);
	strings_fini(&comparison->names);
}

static bool exceeds(const struct change *change, enum change_kind kind, double limit)
{
	if (kind == CHANGE_OF_CALLS)
		return change_growth_of_calls(change) > limit;
	return change->self.is_beyond_noise && figure_growth(&change->self) > limit;
}

const struct change *comparison_find_regression(const struct comparison *comparison,
						enum change_kind kind, double percent)
{
	const struct change *whole = &comparison->whole;
	double limit = percent / 100 *
		       (kind == CHANGE_OF_COST ? whole->self.cost[OLD] : (double)whole->calls[OLD]);

	if (exceeds(whole, kind, limit))
		return whole;
	FOR_EACH (change, comparison->changes)
		if (!change->is_profiler && exceeds(change, kind, limit))
			return change;
	return NULL;
}

const char *change_verdict(const struct change *change, const struct figure *figure)
{
	if (change->is_profiler)
		return NULL;
	if (!figure->is_beyond_noise)
		return "noise";
	return figure_growth(figure) > 0 ? "slower" : "faster";
}
