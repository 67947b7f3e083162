/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --diff. */
#include <inttypes.h>

#include "analysis/compare/comparison.h"
#include "output/text/text.h"

static const char explanation[] =
	"  *        The change is larger than sampling can explain.\n"
	"  calls    Exact, with recursive ones; blank if none was counted.  The total\n"
	"           is of the functions that have a count on both sides.\n";

static const char without_spread[] =
	"\n"
	"A machine's speed varies too, so a change that other functions share, up to a\n"
	"factor of two, has no *.  To see more, compare sums of five or more runs, from -s.\n";

static void write_calls(struct printer *out, const struct change *change)
{
	const uint64_t *calls = change->calls;
	bool has_grown = calls[NEW] >= calls[OLD];
	uint64_t size = has_grown ? calls[NEW] - calls[OLD] : calls[OLD] - calls[NEW];
	AUTO(pointer)
	char *growth = size ? text_format("%c%" PRIu64, has_grown ? '+' : '-', size) : xstrdup("0");

	for (enum side side = OLD; side < SIDES; side++)
		if (change->knows_calls[side])
			print_format(out, " %12" PRIu64, calls[side]);
		else
			print_spaces(out, 13);
	print_format(out, " %12s", change_compares_calls(change) ? growth : "");
}

static void write_change(struct printer *out, const struct measure *measure,
			 const struct change *change)
{
	const struct figure *self = &change->self;
	double growth = figure_growth(self);

	print_format(out, "%9.3f %9.3f %+9.3f %c", measure_in_units(measure, self->cost[OLD]),
		     measure_in_units(measure, self->cost[NEW]), measure_in_units(measure, growth),
		     self->is_beyond_noise ? '*' : ' ');
	if (self->cost[OLD] > 0)
		print_format(out, " %+7.1f", percent_of(growth, self->cost[OLD]));
	else
		print_spaces(out, 8);
	write_calls(out, change);
	print(out, "  ");
	print_printable(out, change->name);
	print(out, "\n");
}

static void write_explanation(struct printer *out, const struct comparison *comparison)
{
	print_format(out, "\n  %-8s Self %s.  The total is without <profiler>.\n",
		     comparison->measure->unit.name, comparison->measure->title);
	print(out, explanation);
	print(out,
	      comparison->knows_spread ?
		      "\nThe * also allows for the spread between the runs of each profile.\n" :
		      without_spread);
}

/* Scripts read the first table, so these rows must neither look like its rows nor have its mark. */
static void write_total(struct printer *out, const struct measure *measure,
			const struct change *change)
{
	const struct figure *total = &change->total;

	print_format(out, "%s %9.3f -> %9.3f", change_verdict(change, total),
		     measure_in_units(measure, total->cost[OLD]),
		     measure_in_units(measure, total->cost[NEW]));
	if (total->cost[OLD] > 0)
		print_format(out, " %+8.1f%%  ",
			     percent_of(figure_growth(total), total->cost[OLD]));
	else
		print_spaces(out, 12);
	print_printable(out, change->name);
	print(out, "\n");
}

static void write_totals(struct printer *out, const struct comparison *comparison,
			 const struct style *style)
{
	print_format(out,
		     "\nChanged totals, in %s with all callees:\n\n"
		     "verdict      old          new    change  name\n",
		     comparison->measure->unit.name);
	for (size_t i = 0; i < comparison->changed_totals.length && (!style->top || i < style->top);
	     i++)
		write_total(out, comparison->measure, comparison->changed_totals.items[i]);
	if (!style->brief)
		print(out,
		      "\nThese are the totals that changed by more than noise, the largest changes first.\n"
		      "Where changes are alike, a function comes before its callers.\n");
}

struct error *comparison_write(struct output *output, const void *result)
{
	const struct comparison *comparison = result;
	const struct measure *measure = comparison->measure;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);
	uint64_t rows = 0;

	print_format(
		out,
		"Comparison:\n\n"
		"--------------- %-7.7s --------------- --------------- calls ----------------\n"
		"      old       new    change         %%          old          new       change  name\n",
		measure->unit.name);
	write_change(out, measure, &comparison->whole);
	FOR_EACH (change, comparison->changes)
		if (change->is_in_flat_profile && (!style->top || rows++ < style->top))
			write_change(out, measure, change);
	if (!style->brief)
		write_explanation(out, comparison);
	if (comparison->changed_totals.length)
		write_totals(out, comparison, style);
	return NULL;
}
