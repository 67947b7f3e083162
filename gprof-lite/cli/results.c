/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/results.h"

#include <sys/stat.h>
#include <unistd.h>

#include "analysis/classic/flatten.h"
#include "diagnostics/diagnose.h"
#include "diagnostics/diagnose_runs.h"
#include "diagnostics/diagnose_sampling.h"
#include "diagnostics/missing_counts.h"
#include "symbols/static_calls.h"

enum {
	NEED_GRAPH = REPORT_FLAT | REPORT_GRAPH | REPORT_VIEW | REPORT_EXPORT,
	NEED_LINES = REPORT_COUNTS | REPORT_LISTING,
	NEED_TALLY = NEED_GRAPH | NEED_LINES | REPORT_FUNCTION_ORDER | REPORT_FILE_ORDER |
		     REPORT_MODULES | REPORT_THREADS,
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
		.lines = wants_lines || (results->reports & REPORT_EXPORT) ||
			 options->view.view == VIEW_SAMPLES ||
			 filters_name_lines(&options->filters),
		.inlinings = options->by_line || options->by_inlining,
	};

	source_read(&results->source, &results->inputs->symtab, needs, results->inputs->notes);
	if (results->source.lines.length || !(wants_lines || options->by_inlining))
		return;
	if (options->symbol_table)
		note(results->inputs->notes,
		     "the symbols of -S have no files, lines or inlined functions");
	else
		note(results->inputs->notes,
		     "%s has no debug information, so files, lines and inlined functions are not known; build it with -g",
		     object->path);
}

static void select_code(struct results *results)
{
	const struct options *options = results->inputs->options;

	if ((results->reports & NEED_TALLY) || options->filters.length)
		read_source(results);
	results->locator = (struct locator){ &results->inputs->symtab, &results->source,
					     options->by_line, options->by_inlining };
	selection_init(&results->selection, &options->filters, &results->locator,
		       results->inputs->notes);
}

static void diagnose(const struct results *results)
{
	const struct inputs *inputs = results->inputs;

	if (inputs->first_without_record)
		note(results->inputs->notes,
		     "%s has no record beside it (another run may have replaced that), so time in libraries is one row and callers' times are estimated from calls",
		     inputs->first_without_record);
	else if (inputs->sum.profile_count && inputs->runs.recordings.length)
		note(results->inputs->notes,
		     "%zu of the profiles have no record, so their callers' times are estimated from calls",
		     inputs->sum.profile_count);
	if (inputs->options->with_unused && inputs->sum.may_lack_counts)
		note(results->inputs->notes,
		     "under gmon-run, a function without calls may have run uncounted");
	diagnose_uncounted_runs(&inputs->runs, results->inputs->notes);
	diagnose_coverage(&inputs->runs, results->inputs->notes);
	diagnose_sampling(&inputs->runs, results->inputs->notes);
	diagnose_stacks(&results->tally, results->inputs->notes);
	diagnose_tally(&results->tally, results->inputs->notes);
}

static void find_tally(struct results *results, const struct run_threads *threads)
{
	const struct inputs *inputs = results->inputs;
	const struct options *options = inputs->options;
	bool is_overall = threads == &inputs->threads;
	AUTO(static_calls) struct static_calls calls = { 0 };

	stacks_init(&results->stacks, &inputs->runs, threads,
		    is_overall && !options->threads.length, &results->tail_calls);
	tally_init(&results->tally, &inputs->sum, &results->stacks, &results->locator,
		   &results->selection);
	if (is_overall && (!options->view.view || view_is_sampled(options->view.view, threads)))
		diagnose(results);
	if (is_overall)
		diagnose_missing_counts(&results->tally, results->inputs->notes);
	if (options->with_static_calls)
		static_calls_find(&calls, &inputs->symtab, results->inputs->notes);
	FOR_EACH (call, calls)
		tally_add_arc(&results->tally, call);
	if (calls.length)
		missing_counts_mark_calls(&results->tally);
	if (options->with_unused)
		tally_add_unused(&results->tally);
	tally_close(&results->tally);
}

static void find_lines(struct results *results)
{
	const struct options *options = results->inputs->options;
	const struct tally *tally = &results->tally;

	if (!options->by_line) {
		results->line_locator = (struct locator){ results->locator.symtab, &results->source,
							  .by_line = true };
		tally_init(&results->line_tally, tally->sum, tally->stacks, &results->line_locator,
			   &results->selection);
		tally = &results->line_tally;
	}
	if (results->reports & REPORT_COUNTS) {
		executions_init(&results->executions, tally, TOPIC_COUNTS, options->by_line);
		executions_order(&results->executions, options->with_unused, (size_t)options->top);
	}
	if (results->reports & REPORT_LISTING)
		annotation_init(&results->annotation, tally,
				(struct annotation_settings){
					.directories = options->source_directories,
					.gcov = &results->inputs->gcov,
					.with_recursion = options->by_line ||
							  options_want_page(options),
					.with_unused = options->with_unused,
					.is_quiet = options_want_page(options),
					.repeats_counts = options->repeats_counts,
				},
				results->inputs->notes);
}

/* A record must hold all that the sum does, or a reader would miss the rest. */
static void plan_sum_record(struct results *results)
{
	const struct inputs *inputs = results->inputs;
	struct profile *sum = &results->sum;
	struct stat status;
	uint64_t random;

	if (!inputs->runs.recordings.length)
		return;
	if (inputs->sum.profile_count || !sum->stamp.present || sum->format != PROFILE_TAGGED ||
	    (results->selection.topics & TOPIC_CALLS) || !strcmp(sum->path, "-") ||
	    (!stat(sum->path, &status) && !S_ISREG(status.st_mode)) ||
	    getentropy(&random, sizeof(random))) {
		note(results->inputs->notes,
		     "%s gets no record, and so no libraries, threads or stacks; for that it must be a file, every profile must have a record, and -k, -O, -S and --force must be left out",
		     sum->path);
		return;
	}
	sum->stamp.profile_id = gmon_profile_id(random);
	results->sum_record_path = record_path_of(sum->path);
	FOR_EACH_PROCESS (process, inputs->runs)
		if (process->trace.exists) {
			note(results->inputs->notes, "%s keeps no trace; that stays in %s",
			     sum->path, (*recording_)->path);
			return;
		}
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

	struct error *error = flatten_sum(&inputs->classic_sum, &results->selection, sum);

	sum->format = is_bsd ? PROFILE_BSD44 : PROFILE_TAGGED;
	/* A stamp tells later readers that they need not check the file. */
	sum->stamp.present = !inputs->is_doubtful && !options->symbol_table &&
			     unit_equals(&sum->unit, &unit_seconds);
	sum->stamp.build_tag = inputs->object.build_tag;
	plan_sum_record(results);
	return error;
}

static void analyse(struct results *results, const struct run_threads *threads)
{
	const struct options *options = results->inputs->options;

	if (results->reports & NEED_TALLY)
		find_tally(results, threads);
	if (results->reports & REPORT_MODULES)
		module_totals_init(&results->modules, &results->tally);
	if (results->reports & NEED_GRAPH)
		graph_init(
			&results->graph, &results->tally,
			(struct graph_settings){
				.name_form = options->demangles ? NAME_DEMANGLED : NAME_MANGLED,
				.shows_positions = (options->by_line || options->shows_positions) &&
						   !(results->reports & REPORT_EXPORT),
				.with_unused = options->with_unused,
				.top = options_want_page(options) ? 0 : (size_t)options->top,
			});
	if (results->reports & NEED_LINES)
		find_lines(results);
	if (results->reports & REPORT_FUNCTION_ORDER)
		link_order_of_functions(&results->link_order, &results->tally);
	if (results->reports & REPORT_FILE_ORDER)
		link_order_of_files(&results->link_order, &results->tally,
				    &results->inputs->file_map, results->inputs->notes);
}

struct error *results_find(struct results *results, const struct inputs *inputs)
{
	const struct options *options = inputs->options;
	struct error *error = NULL;

	results->inputs = inputs;
	results->reports = choose_reports(options, &inputs->sum);
	if ((results->reports & REPORT_GRAPH) && inputs->sum.lacks_callers)
		return error_advise(
			error_new(*inputs->paths.items,
				  "a mon.out has no callers, so there is no call graph"),
			"Ask for the flat profile, with -p or --format=prof.");
	if ((results->reports & (REPORT_VIEW | REPORT_EXPORT)) && inputs->sum.profile_count &&
	    !unit_equals(&inputs->sum.unit, &unit_seconds) && inputs->sum.highest_rate)
		return error_advise(
			error_new(*inputs->paths.items,
				  "this format is for CPU time, and the profile counts %s",
				  inputs->sum.unit.name),
			"Leave out --format.");
	select_code(results);
	tail_calls_init(&results->tail_calls, &inputs->symtab);
	diagnose_endings(&inputs->runs, inputs->notes);
	if (results->reports & REPORT_SUM)
		error = find_sum(results);
	if (error)
		return error;
	analyse(results, &inputs->threads);
	if ((results->reports & REPORT_THREADS) || options->per_thread)
		thread_totals_init(&results->threads, &inputs->threads,
				   options->threads.length ? 0 : runs_unsampled_ns(&inputs->runs));
	return options->view.view ?
		       views_find(&results->views, &options->view, &inputs->runs, &inputs->threads,
				  &results->graph, (size_t)options->top) :
		       NULL;
}

static void forget_analyses(struct results *results)
{
	link_order_fini(&results->link_order);
	annotation_fini(&results->annotation);
	executions_fini(&results->executions);
	graph_fini(&results->graph);
	tally_fini(&results->line_tally);
	tally_fini(&results->tally);
	stacks_fini(&results->stacks);
	free(results->modules.items);
	results->modules = (struct module_totals){ 0 };
	results->link_order = (struct link_order){ 0 };
}

void results_turn_to(struct results *results, struct run_thread thread)
{
	forget_analyses(results);
	analyse(results, &(struct run_threads){ &thread, 1, 1 });
}

void results_fini(struct results *results)
{
	views_fini(&results->views);
	forget_analyses(results);
	profile_fini(&results->sum);
	free(results->sum_record_path);
	free(results->threads.items);
	tail_calls_fini(&results->tail_calls);
	selection_fini(&results->selection);
	source_fini(&results->source);
}
