/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/job.h"

#include "analysis/trace/trace_notes.h"
#include "diagnostics/diagnose.h"
#include "diagnostics/diagnose_runs.h"
#include "diagnostics/diagnose_sampling.h"
#include "symbols/static_calls.h"

static struct error *lacks_records(const struct inputs *inputs, const char *path, const char *what)
{
	return error_advise(
		error_new(path, "%s are known only from records, and %zu of the profiles have none",
			  what, inputs->sum.profile_count),
		"Build with gmon-cc, and keep each gmon.out with its record, gmon-out.rec.");
}

static struct error *check_inputs(const struct job *job)
{
	const struct inputs *inputs = job->inputs;
	const char *path = *inputs->paths.items;
	bool needs_stacks = needs_include(job->needs, NEED_TRACE_OR_STACKS) ||
			    (options_select(job->options, BY_TIME) &&
			     !needs_include(job->needs, NEED_TRACE));

	if (!inputs->sum.profile_count)
		return NULL;
	if ((job->needs & NEED_THREADS) || options_select(job->options, BY_THREAD | BY_EACH_THREAD))
		return lacks_records(inputs, NULL, "threads");
	if (needs_stacks)
		return lacks_records(inputs, path, "stacks");
	if ((job->needs & NEED_CALLERS) && inputs->sum.lacks_callers)
		return error_advise(
			error_new(path, "a mon.out has no callers, so there is no call graph"),
			"Ask for the flat profile, with -p or --format=prof.");
	if ((job->needs & NEED_SECONDS) && !unit_equals(&inputs->sum.unit, &unit_seconds) &&
	    inputs->sum.highest_rate)
		return error_advise(
			error_new(path, "this format is for CPU time, and the profile counts %s",
				  inputs->sum.unit.name),
			"Leave out --format.");
	return NULL;
}

static void read_source(struct job *job)
{
	const struct options *options = job->options;
	bool wants_lines = job->locator.by_line || options->shows_positions ||
			   needs_include(job->needs, NEED_LINE_COSTS);
	struct source_needs needs = {
		.lines = wants_lines || (job->needs & NEED_POSITIONS) ||
			 filters_name_lines(&options->filters),
		.inlinings = locator_divides_functions(&job->locator),
	};

	source_read(&job->source, &job->inputs->symtab, needs, job->notes);
	if (job->source.lines.length || !(wants_lines || options->by_inlining))
		return;
	if (options->symbol_table)
		note(job->notes, "the symbols of -S have no files, lines or inlined functions");
	else
		note(job->notes,
		     "%s has no debug information, so files, lines and inlined functions are not known; build it with -g",
		     job->inputs->object.path);
}

struct error *job_init(struct job *job, struct inputs *inputs, unsigned needs)
{
	const unsigned only_for_samples = BY_LINE | BY_INLINING | BY_SAMPLES | BY_CALLS;
	const struct options *options = inputs->options;

	*job = (struct job){ options, inputs, inputs->notes, needs, .whole = job };

	struct error *error = check_inputs(job);

	if (!error)
		error = inputs_select(inputs);
	if (error)
		return error;
	job->threads = inputs->threads;
	if (needs_include(needs, NEED_TRACE_OR_STACKS) && threads_have_trace(&job->threads) &&
	    !options_select(options, only_for_samples))
		job->needs |= NEED_TRACE;
	job->locator = (struct locator){ &inputs->symtab, &job->source,
					 options->by_line || (needs & NEED_BY_LINE),
					 options->by_inlining };
	if ((needs & NEED_COSTS) || options->filters.length)
		read_source(job);
	selection_init(&job->selection, &options->filters, &job->locator, job->notes);
	tail_calls_init(&job->tail_calls, &inputs->symtab);
	diagnose_endings(&inputs->runs, job->notes);
	return NULL;
}

void job_init_for_thread(struct job *job, struct job *whole, struct run_thread *thread)
{
	*job = (struct job){ whole->options, whole->inputs,  whole->notes,
			     whole->needs,   .whole = whole, .threads = { thread, 1, 1 } };
}

void job_fini(struct job *job)
{
	free(job->sum_record_path);
	profile_fini(&job->sum);
	page_fini(&job->page);
	comparison_fini(&job->comparison);
	call_stats_fini(&job->stats);
	context_tree_fini(&job->tree);
	stack_export_fini(&job->stack_export);
	graph_export_fini(&job->graph_export);
	link_order_fini(&job->link_order);
	annotation_fini(&job->annotation);
	executions_fini(&job->executions);
	free(job->thread_totals.items);
	free(job->module_totals.items);
	traces_fini(&job->traces);
	function_list_fini(&job->functions);
	graph_fini(&job->graph);
	tally_fini(&job->line_tally);
	tally_fini(&job->tally);
	stacks_fini(&job->stacks);
	tail_calls_fini(&job->tail_calls);
	selection_fini(&job->selection);
	source_fini(&job->source);
}

static void diagnose_samples(const struct job *job)
{
	const struct inputs *inputs = job->inputs;

	if (inputs->first_without_record)
		note(job->notes,
		     "%s has no record beside it (another run may have replaced that), so time in libraries is one row and callers' times are estimated from calls",
		     inputs->first_without_record);
	else if (inputs->sum.profile_count && inputs->runs.recordings.length)
		note(job->notes,
		     "%zu of the profiles have no record, so their callers' times are estimated from calls",
		     inputs->sum.profile_count);
	if (inputs->options->with_unused && inputs->sum.may_lack_counts)
		note(job->notes, "under gmon-run, a function without calls may have run uncounted");
	diagnose_uncounted_runs(&inputs->runs, job->notes);
	diagnose_coverage(&inputs->runs, job->notes);
	diagnose_sampling(&inputs->runs, job->notes);
	diagnose_stacks(&job->tally, job->notes);
	diagnose_tally(&job->tally, job->notes);
}

static void find_costs(struct job *job)
{
	const struct inputs *inputs = job->inputs;
	const struct options *options = job->options;
	struct job *whole = job->whole;
	AUTO(static_calls) struct static_calls calls = { 0 };

	stacks_init(&job->stacks, &inputs->runs, &job->threads,
		    job == whole && !options->threads.length, &whole->tail_calls);
	tally_init(&job->tally, &inputs->sum, &job->stacks, &whole->locator, &whole->selection);
	/* The times of a trace do not depend on the samples. */
	if (job == whole && !needs_include(job->needs, NEED_TRACE))
		diagnose_samples(job);
	if (job == whole)
		diagnose_missing_counts(&job->tally, job->notes);
	if (options->with_static_calls)
		static_calls_find(&calls, &inputs->symtab, job->notes);
	FOR_EACH (call, calls)
		tally_add_arc(&job->tally, call);
	if (calls.length)
		missing_counts_mark_calls(&job->tally);
	if (options->with_unused)
		tally_add_unused(&job->tally);
	tally_close(&job->tally);
}

static void find_line_costs(struct job *job)
{
	job->line_locator = (struct locator){ &job->inputs->symtab, &job->whole->source,
					      .by_line = true };
	tally_init(&job->line_tally, &job->inputs->sum, &job->stacks, &job->line_locator,
		   &job->whole->selection);
}

static void find_graph(struct job *job)
{
	const struct options *options = job->options;
	struct graph_settings settings = {
		.name_form = options->demangles ? NAME_DEMANGLED : NAME_MANGLED,
		.shows_positions = (job->needs & NEED_TABLE_NAMES) &&
				   (job->whole->locator.by_line || options->shows_positions),
		.with_unused = options->with_unused,
		.top = job->needs & NEED_ALL_ROWS ? 0 : (size_t)options->style.top,
	};

	graph_init(&job->graph, &job->tally, settings);
}

struct error *job_check_time_stamps(const struct job *job)
{
	if (job->traces.has_times)
		return NULL;
	return error_advise(
		error_new(
			NULL,
			"a time line, --since and --until need time stamps, and this trace has none"),
		"Run the program without GMON_TRACE_CLOCK=none.");
}

struct error *job_open_traces(struct job *job)
{
	struct error *error = traces_open(&job->traces, &job->inputs->runs, &job->threads,
					  &job->functions, job->options->limits);

	job->traces.has_chosen_threads = options_select(job->options, BY_THREAD);
	return error || !options_select(job->options, BY_TIME) ? error : job_check_time_stamps(job);
}

static struct error *find_traces(struct job *job)
{
	if (job != job->whole) {
		traces_of_thread(&job->traces, &job->whole->traces, *job->threads.items);
		return NULL;
	}
	if (!threads_have_trace(&job->threads))
		return trace_missing_error(&job->inputs->runs, &job->inputs->sum);

	struct error *error = job_open_traces(job);

	return error ? error : function_list_check(&job->functions);
}

struct error *job_provide(struct job *job)
{
	if (job->is_provided)
		return NULL;
	job->is_provided = true;
	find_costs(job);
	if (needs_include(job->needs, NEED_GRAPH))
		find_graph(job);
	if (needs_include(job->needs, NEED_LINE_COSTS) && !job->whole->locator.by_line)
		find_line_costs(job);
	if (needs_include(job->needs, NEED_FUNCTIONS))
		function_list_init(&job->functions, &job->graph, &job->options->roots);
	return needs_include(job->needs, NEED_TRACE) ? find_traces(job) : NULL;
}
