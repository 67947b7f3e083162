/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --diff. */
#include <inttypes.h>

#include "analysis/compare/comparison.h"
#include "output/text/text.h"

static const char explanation[] =
	"\n"
	"  seconds  Self CPU time.  The total is without <profiler>.\n"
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

static void write_change(struct printer *out, const struct change *change)
{
	double growth_ns = change_growth(change, MEASURE_TIME);

	print_format(out, "%9.3f %9.3f %+9.3f %c", change->time_ns[OLD] / NS_PER_SECOND,
		     change->time_ns[NEW] / NS_PER_SECOND, growth_ns / NS_PER_SECOND,
		     change->is_beyond_noise ? '*' : ' ');
	if (change->time_ns[OLD] > 0)
		print_format(out, " %+7.1f", percent_of(growth_ns, change->time_ns[OLD]));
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
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);

	print(out,
	      "Comparison:\n\n"
	      "--------------- seconds --------------- --------------- calls ----------------\n"
	      "      old       new    change         %          old          new       change  name\n");
	write_change(out, &comparison->total);
	for (size_t i = 0; i < comparison->changes.length && (!style->top || i < style->top); i++)
		write_change(out, &comparison->changes.items[i]);
	if (style->brief)
		return NULL;
	print(out, explanation);
	print(out,
	      comparison->knows_spread ?
		      "\nThe * also allows for the spread between the runs of each profile.\n" :
		      without_spread);
	return NULL;
}
