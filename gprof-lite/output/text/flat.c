/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/text/fields.h"

static const char explanation[] =
	"  cumulative  Its own time plus that of all the rows above it.\n"
	"  self        The time spent in its own code, without its callees.\n"
	"  calls       How often it was called, not counting calls from itself.\n"
	"              Blank if none was counted, as for code built without the\n"
	"              flag.  An inlined call is no call: its time is its caller's.\n"
	"  self/call   Its own time for an average call.\n"
	"  total/call  The same with its descendants, as the call graph has them.\n"
	"\n"
	"Times come from samples, so small ones vary between runs.  With gmon-cc the\n"
	"counts are exact and the times add up to the CPU time; plain -pg leaves out\n"
	"the time in shared libraries.\n"
	"\n"
	"A function of a library has that library's name behind it.  Names in angle\n"
	"brackets are not functions:\n"
	"\n"
	"  <libraries>  Time in shared libraries, for a gmon.out without its record.\n"
	"  <profiler>   The cost of counting calls and of taking samples.\n"
	"  <unsampled>  CPU time that no sample saw, such as that of brief threads.\n"
	"  <unnamed>    Code without a symbol, with its section and offset.\n"
	"  <unknown>    Code in no file, such as that which a JIT compiler made.\n"
	"  <vdso>       The kernel's code for reading clocks.\n"
	"  <stubs>      The jumps that lead into libraries, as name@plt is for one.\n";

struct scale {
	char prefix;
	double size; /* in the table below as billionths of the unit, and else as a value */
};

/* Returns the scale in which the longest average call is from 1 up to 1000. */
static struct scale per_call_scale(const struct graph_text *text)
{
	static const struct scale scales[] = {
		{ 'T', 1e21 }, { 'G', 1e18 }, { 'M', 1e15 }, { 'K', 1e12 },
		{ ' ', 1e9 },  { 'm', 1e6 },  { 'u', 1e3 },  { 'n', 1 },
		{ 'p', 1e-3 }, { 'f', 1e-6 }, { 'a', 1e-9 },
	};
	double billionth = text->graph->sampling->measure.values_per_unit / 1e9, longest = 0;
	size_t i = 0;

	if (text->style->traditional)
		return (struct scale){ 'm', 1e6 * billionth };
	FOR_EACH (row, text->graph->rows) {
		double total = cost_total(row->node->cost);

		if (row->calls && total / (double)row->calls > longest)
			longest = total / (double)row->calls;
	}
	while (longest > 0 && longest < scales[i].size * billionth && i + 1 < ARRAY_SIZE(scales))
		i++;
	return (struct scale){ scales[i].prefix, scales[i].size * billionth };
}

static void write_heading(const struct graph_text *text, char prefix)
{
	const struct sampling *sampling = text->graph->sampling;
	struct printer *out = text->out;
	const char *unit = sampling->measure.unit.name;

	if (text->style->traditional) {
		write_granularity(text, text->graph->total, "");
	} else {
		print(out, "Flat profile:\n\n");
		if (sampling->highest_rate)
			print_format(out, "Each sample counts as %g %s.\n",
				     in_units(text, text->graph->period), unit);
	}
	if (text->graph->total <= 0)
		print(out, &" no time accumulated\n\n"[text->style->traditional]);
	print(out, "  %   cumulative   self              self     total           \n");
	/* A long quantity takes its room from the column beside it. */
	print_format(out, " %s %*.9s  %8.8s    calls  %c%c/call  %c%c/call  name    \n",
		     sampling->measure.quantity, 13 - (int)strlen(sampling->measure.quantity), unit,
		     unit, prefix, sampling->measure.unit.letter, prefix,
		     sampling->measure.unit.letter);
}

static void write_row(const struct graph_text *text, const struct row *row, double cumulative,
		      struct scale scale)
{
	struct printer *out = text->out;
	int traditional = text->style->traditional;
	double self = row->part->self;

	print_decimal(out, 6 - traditional, 2 - traditional, percent_of(self, text->graph->total));
	print_column(out, 9 + traditional, 2, in_units(text, cumulative));
	print_column(out, 8, 2, in_units(text, self));
	if (row->calls) {
		double divisor = (double)row->calls * scale.size;

		print(out, " ");
		print_count(out, 8, row->calls);
		print_column(out, 8, 2, self / divisor);
		print_column(out, 8, 2, cost_total(row->node->cost) / divisor);
	} else {
		print_spaces(out, 27);
	}
	print(out, "  ");
	write_row_name(text, row);
	if (traditional)
		write_references(out, row->node);
	print(out, "\n");
}

struct error *flat_write(struct output *output, const void *result)
{
	const struct graph *graph = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);
	struct graph_text text = { out, graph, style };
	struct scale scale = per_call_scale(&text);
	const struct measure *measure = &graph->sampling->measure;
	double cumulative = 0;

	write_heading(&text, scale.prefix);
	FOR_EACH (row, graph->rows) {
		cumulative += row->part->self;
		write_row(&text, row, cumulative, scale);
	}
	if (style->brief)
		return NULL;
	print_format(
		out,
		"\nOne row for each function, the one with the most %s of its own first.\n\n  %% %-9s Its share of all the %s in this profile.\n",
		measure->quantity, measure->quantity, measure->title);
	print(out, explanation);
	return NULL;
}
