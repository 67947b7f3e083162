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
	double growth = change_growth(change, CHANGE_OF_COST);

	print_format(out, "%9.3f %9.3f %+9.3f %c", measure_in_units(measure, change->cost[OLD]),
		     measure_in_units(measure, change->cost[NEW]),
		     measure_in_units(measure, growth), change->is_beyond_noise ? '*' : ' ');
	if (change->cost[OLD] > 0)
		print_format(out, " %+7.1f", percent_of(growth, change->cost[OLD]));
	else
		print_spaces(out, 8);
	write_calls(out, change);
	print(out, "  ");
	print_printable(out, change->name);
	print(out, "\n");
}

struct error *comparison_write(struct output *output, const void *result)
{
	const struct comparison *comparison = result;
	const struct measure *measure = comparison->measure;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);

	print_format(
		out,
		"Comparison:\n\n"
		"--------------- %-7.7s --------------- --------------- calls ----------------\n"
		"      old       new    change         %%          old          new       change  name\n",
		measure->unit.name);
	write_change(out, measure, &comparison->total);
	for (size_t i = 0; i < comparison->changes.length && (!style->top || i < style->top); i++)
		write_change(out, measure, &comparison->changes.items[i]);
	if (style->brief)
		return NULL;
	print_format(out, "\n  %-8s Self %s.  The total is without <profiler>.\n",
		     measure->unit.name, measure->title);
	print(out, explanation);
	print(out,
	      comparison->knows_spread ?
		      "\nThe * also allows for the spread between the runs of each profile.\n" :
		      without_spread);
	return NULL;
}
