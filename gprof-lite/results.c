/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "results.h"

#include "analysis/diagnose.h"
#include "analysis/flatten.h"
#include "symbols/static_calls.h"

enum {
	NEED_GRAPH = REPORT_FLAT | REPORT_GRAPH,
	NEED_LINES = REPORT_COUNTS | REPORT_LISTING,
	NEED_TALLY = NEED_GRAPH | NEED_LINES | REPORT_FUNCTION_ORDER | REPORT_FILE_ORDER,
};

static unsigned choose_reports(const struct options *options, const struct sum *sum)
{
	unsigned usual = REPORT_FLAT | (sum->lacks_callers ? 0 : REPORT_GRAPH);

	if (sum->blocks.length && !sum->highest_rate && !sum->arcs.length)
		usual = REPORT_COUNTS;
	return options->reports ? options->reports : usual & ~options->mentioned_reports;
}

static void read_source(struct results *results)
{
	const struct options *options = results->inputs->options;
	const struct object *object = &results->inputs->object;
	bool wants_lines = options->by_line || options->shows_positions ||
			   (results->reports & NEED_LINES);
	struct source_needs needs = {
		.lines = wants_lines || filters_name_lines(&options->filters),
		.inlinings = options->by_line || options->by_inlining,
	};

	if (!options->symbol_table)
		source_read(&results->source, object, needs);
	if (results->source.lines.length || !(wants_lines || options->by_inlining))
		return;
	if (options->symbol_table)
		note("the symbols of -S have no files, lines or inlined functions");
	else
		note("%s has no debug information, so files, lines and inlined functions are not known; build it with -g",
		     object->path);
}

static void select_code(struct results *results)
{
	const struct options *options = results->inputs->options;

	if ((results->reports & NEED_TALLY) || options->filters.length)
		read_source(results);
	results->locator = (struct locator){ &results->inputs->symtab, &results->source,
					     options->by_line, options->by_inlining };
	selection_init(&results->selection, &options->filters, &results->locator);
}

static struct error *find_tally(struct results *results)
{
	const struct inputs *inputs = results->inputs;
	const struct options *options = inputs->options;
	AUTO(static_calls) struct static_calls calls = { 0 };
	struct error *error = options->with_static_calls ?
				      static_calls_find(&calls, &inputs->symtab) :
				      NULL;

	if (error)
		return error;
	tally_init(&results->tally, &inputs->sum, &results->locator, &results->selection);
	diagnose_tally(&results->tally);
	FOR_EACH (call, calls)
		tally_add_arc(&results->tally, call);
	if (options->with_unused)
		tally_add_unused(&results->tally);
	tally_close(&results->tally);
	return NULL;
}

static void find_lines(struct results *results)
{
	const struct options *options = results->inputs->options;
	const struct tally *tally = &results->tally;

	if (!options->by_line) {
		results->line_locator = (struct locator){ results->locator.symtab, &results->source,
							  .by_line = true };
		tally_init(&results->line_tally, tally->sum, &results->line_locator,
			   &results->selection);
		tally = &results->line_tally;
	}
	if (results->reports & REPORT_COUNTS) {
		executions_init(&results->executions, tally, TOPIC_COUNTS, options->by_line);
		executions_order(&results->executions, options->with_unused, (size_t)options->top);
	}
	if (results->reports & REPORT_LISTING)
		listing_init(&results->listing, tally,
			     (struct listing_settings){
				     .directories = options->source_directories,
				     .with_recursion = options->by_line,
				     .with_unused = options->with_unused,
				     .repeats_counts = options->repeats_counts,
			     });
}

static struct error *find_sum(struct results *results)
{
	const struct inputs *inputs = results->inputs;
	const struct options *options = inputs->options;
	struct profile *sum = &results->sum;
	bool is_bsd = options->profile_format == PROFILE_ANY_BSD ||
		      options->profile_format == PROFILE_BSD44;

	sum->path = results->reports == REPORT_SUM && options->output_path ? options->output_path :
									     "gmon.sum";

	struct error *error = flatten_sum(&inputs->sum, &results->selection, sum);

	sum->format = is_bsd ? PROFILE_BSD44 : PROFILE_TAGGED;
	/* A stamp tells later readers that they need not check the file. */
	sum->stamp.present = !inputs->is_doubtful && !options->symbol_table &&
			     unit_equals(&sum->unit, &unit_seconds);
	sum->stamp.build_tag = inputs->object.build_tag;
	return error;
}

static void analyse(struct results *results)
{
	const struct options *options = results->inputs->options;

	if (results->reports & NEED_GRAPH)
		graph_init(&results->graph, &results->tally,
			   (struct graph_settings){
				   .name_form = options->demangles ? NAME_DEMANGLED : NAME_MANGLED,
				   .shows_positions = options->by_line || options->shows_positions,
				   .with_unused = options->with_unused,
				   .top = (size_t)options->top,
			   });
	if (results->reports & NEED_LINES)
		find_lines(results);
	if (results->reports & REPORT_FUNCTION_ORDER)
		link_order_of_functions(&results->link_order, &results->tally);
	if (results->reports & REPORT_FILE_ORDER)
		link_order_of_files(&results->link_order, &results->tally,
				    &results->inputs->file_map);
}

struct error *results_find(struct results *results, const struct inputs *inputs)
{
	const struct options *options = inputs->options;
	struct error *error = NULL;

	results->inputs = inputs;
	results->reports = choose_reports(options, &inputs->sum);
	if ((results->reports & REPORT_GRAPH) && inputs->sum.lacks_callers)
		return error_advise(
			error_new(*options->profiles.items,
				  "a mon.out has no callers, so there is no call graph"),
			"Ask for the flat profile, with -p or --format=prof.");
	select_code(results);
	if (results->reports & REPORT_SUM)
		error = find_sum(results);
	if (!error && (results->reports & NEED_TALLY))
		error = find_tally(results);
	if (!error)
		analyse(results);
	return error;
}

void results_fini(struct results *results)
{
	profile_fini(&results->sum);
	link_order_fini(&results->link_order);
	listing_fini(&results->listing);
	executions_fini(&results->executions);
	graph_fini(&results->graph);
	tally_fini(&results->line_tally);
	tally_fini(&results->tally);
	selection_fini(&results->selection);
	source_fini(&results->source);
}
