/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <inttypes.h>

#include "output/text.h"

static const char explanation[] =
	"\n"
	"One row for each function, the one with the most time of its own first.\n"
	"\n"
	"  % time      Its share of all the CPU time in this profile.\n"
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
	"Names in angle brackets are not functions:\n"
	"\n"
	"  <libraries>  Time in shared libraries, the C library included.\n"
	"  <profiler>   The cost of counting calls.\n"
	"  <unsampled>  CPU time that no sample saw, such as that of brief threads.\n"
	"  <unnamed>    Code without a symbol, with its section and offset.\n";

struct scale {
	char prefix;
	double ns;
};

/* The one in which the longest average call is from 1 up to 1000. */
static struct scale per_call_scale(const struct graph *graph)
{
	static const struct scale scales[] = {
		{ 'T', 1e21 }, { 'G', 1e18 }, { 'M', 1e15 }, { 'K', 1e12 },
		{ ' ', 1e9 },  { 'm', 1e6 },  { 'u', 1e3 },  { 'n', 1 },
		{ 'p', 1e-3 }, { 'f', 1e-6 }, { 'a', 1e-9 },
	};
	double longest_ns = 0;
	size_t i = 0;

	FOR_EACH (row, graph->flat_rows) {
		const struct node *node = *row;

		if (node->calls &&
		    node_total_ns(node) / (double)node->calls > longest_ns)
			longest_ns = node_total_ns(node) / (double)node->calls;
	}
	while (longest_ns > 0 && longest_ns < scales[i].ns &&
	       i + 1 < ARRAY_SIZE(scales))
		i++;
	return scales[i];
}

static void write_heading(FILE *out, const struct graph *graph, char prefix)
{
	const char *unit = graph->unit.name;
	char per_call[sizeof("ms/call")];

	snprintf(per_call, sizeof(per_call), "%c%c/call", prefix,
		 graph->unit.letter);
	fputs("Flat profile:\n\n", out);
	if (graph->rate)
		fprintf(out, "Each sample counts as %g %s.\n",
			1.0 / graph->rate, unit);
	if (graph->total_ns <= 0)
		fputs(" no time accumulated\n\n", out);
	fputs("  %   cumulative   self              self     total           \n",
	      out);
	fprintf(out, " time %9.9s  %8.8s    calls %8s %8s  name    \n", unit,
		unit, per_call, per_call);
}

void flat_write(FILE *out, const struct graph *graph,
		const struct text_style *style)
{
	struct scale scale = per_call_scale(graph);
	double cumulative_ns = 0;

	write_heading(out, graph, scale.prefix);
	FOR_EACH (row, graph->flat_rows) {
		const struct node *node = *row;
		double divisor = (double)node->calls * scale.ns;

		cumulative_ns += node->self_ns;
		fprintf(out, "%6.2f %9.2f %8.2f ",
			percent_of(node->self_ns, graph->total_ns),
			cumulative_ns / NS_PER_UNIT,
			node->self_ns / NS_PER_UNIT);
		if (node->calls)
			fprintf(out, "%8" PRIu64 " %8.2f %8.2f", node->calls,
				node->self_ns / divisor,
				node_total_ns(node) / divisor);
		else
			fprintf(out, "%26s", "");
		fprintf(out, "  %s\n", node->name);
	}
	if (!style->brief)
		fputs(explanation, out);
}
