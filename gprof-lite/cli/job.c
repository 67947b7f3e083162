/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/job.h"

#include "analysis/graph/build.h"
#include "analysis/trace/trace_notes.h"
#include "base/paths.h"
#include "common/run_files.h"
#include "diagnostics/diagnose.h"
#include "query/inlined_copies.h"
#include "query/query.h"
#include "query/static_calls.h"
#include "symbols/own_code.h"
#include "symbols/source_read.h"

/* Whether the job applies --function and --depth to its costs. */
static bool narrows(const struct job *job)
{
	return options_select(job->options, BY_STACK) &&
	       !needs_include(job->needs, NEED_WHOLE_STACKS);
}

static struct error *check_inputs(const struct job *job)
{
	const struct loaded *inputs = job->inputs;
	const char *path = *inputs->paths.items;
	const struct measure *measure = &measures[job->options->measure];
	const struct sampling *sampling = &inputs->profile.sampling[job->options->measure];

	if (!inputs->profile.classic_files)
		return NULL;
	if ((job->needs & NEED_THREADS) || options_select(job->options, BY_EACH_THREAD))
		return profile_check_records(&inputs->profile, "threads");
	if (needs_include(job->needs, NEED_TRACE_OR_STACKS) || narrows(job) ||
	    (job->settings.is_own_code && !needs_include(job->needs, NEED_TRACE)))
		return profile_check_records(&inputs->profile, "stacks");
	/* The views of a trace show no samples, with a range of time or without. */
	if (options_select(job->options, BY_TIME) && !needs_include(job->needs, NEED_TRACE))
		return profile_check_records(&inputs->profile, "the moments of samples");
	if ((job->needs & NEED_CALLERS) && inputs->profile.lacks_callers)
		return error_advise(
			error_new(path, "a mon.out has no callers, so there is no call graph"),
			"Ask for the flat profile, with -p or --format=prof.");
	if ((job->needs & NEED_USUAL_UNIT) && sampling->highest_rate &&
	    !unit_equals(&sampling->measure.unit, &measure->unit))
		return error_advise(error_new(path,
					      "this format is for %s, and the profile counts %s",
					      measure->title, sampling->measure.unit.name),
				    "Leave out --format.");
	return NULL;
}

/* Some formats add lines unasked, and nobody expects those of a program of the system. */
static bool asks_for_source(const struct job *job)
{
	return !job->options->format || job->options->shows_positions ||
	       options_select(job->options, BY_LINE | BY_INLINING | BY_OWN_CODE);
}

static bool has_program_lines(const struct job *job)
{
	const struct symtab *symtab = &job->inputs->symtab;
	AUTO(pointer) bool *has_lines = source_find_modules_with_lines(&job->source, symtab);

	return memchr(has_lines, true, symtab->modules.length);
}

static void read_source(struct job *job)
{
	const struct options *options = job->options;
	const struct locator *locator = &job->selection.locator;
	bool wants_lines = locator->by_line || options->shows_positions ||
			   needs_include(job->needs, NEED_LINE_COSTS);
	/* A comparison has totals for inlined functions, and follows lines by what they inline. */
	bool compares_inlined = (options->reports & REPORT_DIFF) &&
				(locator->by_line || !options->without_inlines);
	bool wants_places = locator->has_inlined_functions || compares_inlined ||
			    needs_include(job->needs, NEED_LINE_COSTS) ||
			    (locator->by_line && (job->needs & NEED_LINE_TOTALS));
	struct source_needs needs = {
		.lines = wants_lines || wants_places || (job->needs & NEED_POSITIONS) ||
			 symspec_options_name_lines(&options->selection.symspecs),
		.inlinings = wants_places || options->with_unused ||
			     locator_divides_functions(locator),
		.places = wants_places || options->with_unused,
	};

	source_read(&job->source, &job->inputs->symtab, needs, job->notes);
	if (!(wants_lines || options->selection.by_inlining || job->settings.is_own_code) ||
	    has_program_lines(job))
		return;
	if (options->load.symbol_table)
		note(job->notes, "the symbols of -S have no files, lines or inlined functions");
	else if (!job->inputs->gone.record || job->inputs->object.files)
		note_if(asks_for_source(job) || !gmon_path_is_of_system(job->inputs->object.path),
			job->notes,
			"%s has no debug information, so files, lines and inlined functions are not known; build it with -g",
			job->inputs->object.path);
}

static struct selection_settings find_settings(const struct options *options, unsigned needs)
{
	struct selection_settings settings = options->selection;

	bool has_frames = (needs & NEED_INLINED_FRAMES) || options_select(options, BY_STACK);

	settings.by_line |= (needs & NEED_BY_LINE) != 0;
	settings.by_line &= !needs_include(needs, NEED_OWN_CODE);
	settings.is_own_code &= (needs & NEED_COSTS) != 0;
	settings.has_inlined_functions =
		settings.is_own_code || (settings.by_inlining && has_frames) ||
		(needs_include(needs, NEED_INLINES) && !options->without_inlines);
	settings.by_inlining &= !settings.has_inlined_functions;
	/*
	 * The trees and the views of a trace show no counts, but take their names from the graph.
	 * The page says that its counts are of the whole run, which a comparison cannot.
	 */
	settings.keeps_whole_run_counts = needs_include(needs, NEED_FUNCTIONS) &&
					  !(options->reports & REPORT_DIFF);
	settings.with_moments = settings.with_thread_calls = needs & NEED_MOMENTS;
	settings.with_shares = (needs & NEED_THREADS) || options_select(options, BY_EACH_THREAD);
	return settings;
}

struct error *job_init(struct job *job, const struct options *options, const struct loaded *inputs,
		       unsigned needs)
{
	const unsigned only_for_samples = BY_LINE | BY_INLINING | BY_OWN_CODE | BY_SAMPLES |
					  BY_CALLS;

	*job = (struct job){ options, inputs,	    inputs->notes,
			     needs,   .whole = job, .settings = find_settings(options, needs) };

	job->settings.is_own_code |= needs_include(needs, NEED_OWN_CODE) &&
				     !inputs->profile.classic_files;

	struct error *error = check_inputs(job);

	if (!error)
		error = selection_init(&job->selection, &inputs->profile, &job->settings,
				       job->notes);
	if (error)
		return error;
	if (needs_include(needs, NEED_TRACE_OR_STACKS) && options->measure == MEASURE_CPU_TIME &&
	    threads_have_trace(&job->selection.threads) &&
	    !options_select(options, only_for_samples))
		job->needs |= NEED_TRACE;
	if ((needs & NEED_COSTS) || options->selection.symspecs.length)
		read_source(job);
	error = selection_match_code(&job->selection, &job->source, job->notes);
	if (error)
		return error;
	diagnose_endings(&inputs->profile, job->notes);
	return NULL;
}

void job_init_for_thread(struct job *job, struct job *whole, const struct thread **thread)
{
	*job = (struct job){ whole->options, whole->inputs,  whole->notes,
			     whole->needs,   .whole = whole, .selection = whole->selection };
	job->selection.threads = (struct thread_list){ thread, 1, 1 };
	job->selection.with_unattributed = false;
}

void job_fini(struct job *job)
{
	free(job->sum_record_path);
	free(job->has_match);
	symbol_set_fini(&job->roots);
	classic_file_fini(&job->sum);
	page_fini(&job->page);
	summary_fini(&job->summary);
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
	costs_fini(&job->line_costs);
	costs_fini(&job->costs);
	if (job == job->whole)
		selection_fini(&job->selection);
	source_fini(&job->source);
}

/* A function that is not counted is not traced either. */
static enum counts_role role_of_counts(const struct job *job)
{
	if (job->options->reports & (REPORT_COUNTS | REPORT_FUNCTION_ORDER | REPORT_FILE_ORDER))
		return COUNTS_ALONE;
	return needs_include(job->needs, NEED_WHOLE_STACKS) &&
			       !needs_include(job->needs, NEED_TRACE) ?
		       COUNTS_UNUSED :
		       COUNTS_BESIDE_TIMES;
}

static void diagnose_samples(const struct job *job)
{
	const struct loaded *inputs = job->inputs;

	if (inputs->profile.first_without_record)
		note(job->notes,
		     "%s has no record beside it (another run may have replaced that), so time in libraries is one row and callers' times are estimated from calls",
		     inputs->profile.first_without_record);
	else if (inputs->profile.classic_files && inputs->profile.records.length)
		note(job->notes,
		     "%zu of the profiles have no record, so their callers' times are estimated from calls",
		     inputs->profile.classic_files);
	if (job->options->with_unused && inputs->profile.is_launched)
		note(job->notes, "under gmon-run, a function without calls may have run uncounted");
	diagnose_uncounted_runs(&inputs->profile, job->notes);
	if (job->options->measure == MEASURE_CPU_TIME) {
		diagnose_coverage(&job->selection, needs_include(job->needs, NEED_RUN_TIMES),
				  job->notes);
		diagnose_sampling(&inputs->profile, job->notes);
	}
	diagnose_stacks(&job->costs, job->notes);
	diagnose_costs(&job->costs, role_of_counts(job), job->notes);
	if (job->settings.is_own_code)
		diagnose_own_code(&job->costs, job->notes);
}

static struct graph_settings find_graph_settings(const struct job *job)
{
	const struct options *options = job->options;
	bool is_short = options->has_short_names ||
			(needs_include(job->needs, NEED_OWN_CODE) && !options->has_full_names);
	enum name_form demangled = is_short ? NAME_SHORT : NAME_DEMANGLED;

	return (struct graph_settings){
		.name_form = options->demangles ? demangled : NAME_MANGLED,
		.shows_positions = (job->needs & NEED_TABLE_NAMES) &&
				   (job->selection.locator.by_line || options->shows_positions),
		.with_unused = options->with_unused,
		.top = job->needs & NEED_ALL_ROWS ? 0 : (size_t)options->style.top,
	};
}

static void add_matches(struct function_list *functions, const bool *has_match)
{
	for (size_t i = 0; has_match && i < functions->roots->length; i++)
		functions->has_match[i] |= has_match[i];
}

/* --function takes a name as any report shows it, so this needs the graph of the whole costs. */
static struct error *find_roots(struct job *job)
{
	AUTO(graph) struct graph graph;

	graph_init(&graph, &job->costs, find_graph_settings(job));

	AUTO(function_list) struct function_list functions;

	function_list_init(&functions, &graph, &job->options->roots);
	FOR_EACH (node, graph.functions) {
		uint32_t position = function_list_add_node(&functions, node);

		if (functions.items[position].is_root)
			symbol_set_add(&job->roots, node->location.symbol);
	}
	add_matches(&functions, job->old ? job->old->has_match : NULL);

	/* A trace may add to a report's own list, and the new profile to the old one's. */
	bool is_checked_later = needs_include(job->needs, NEED_FUNCTIONS) ||
				((job->options->reports & REPORT_DIFF) && !job->old);
	struct error *error = is_checked_later ? NULL : function_list_check(&functions);

	job->has_match = functions.has_match;
	functions.has_match = NULL;
	return error;
}

static void narrow(const struct job *job, struct costs *costs)
{
	if (!narrows(job))
		return;

	AUTO(costs) struct costs whole = *costs;

	query_narrowed(costs, &whole, job->options->roots.length ? &job->whole->roots : NULL,
		       job->options->depth);
}

/* A summary of a system's program, such as a compiler, would otherwise be the one row <libraries>.
 */
static void query_again_without_own_code(struct job *job)
{
	if (!job->settings.is_own_code || options_select(job->options, BY_OWN_CODE) ||
	    costs_have_own_code(&job->costs))
		return;
	job->settings.is_own_code = false;
	own_code_unmark(job->selection.with_inlined, &job->source);
	costs_fini(&job->costs);
	query(&job->costs, &job->selection, job->options->measure);
}

static struct error *find_costs(struct job *job)
{
	bool is_whole = job == job->whole;

	query(&job->costs, &job->selection, job->options->measure);
	query_again_without_own_code(job);
	/* The times of a trace do not depend on the samples. */
	if (is_whole && !needs_include(job->needs, NEED_TRACE))
		diagnose_samples(job);

	struct error *error = is_whole && narrows(job) && job->options->roots.length ?
				      find_roots(job) :
				      NULL;

	if (error)
		return error;
	narrow(job, &job->costs);
	if (is_whole)
		diagnose_missing_counts(&job->costs, role_of_counts(job), job->notes);
	if (job->options->with_static_calls && costs_add_static_calls(&job->costs, job->notes))
		missing_counts_mark_calls(&job->costs);
	if (job->options->with_unused) {
		inlined_copies_leave_out(&job->costs, job->notes);
		costs_add_unused(&job->costs);
	}
	costs_close(&job->costs);
	return NULL;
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
	struct error *error = traces_open(&job->traces, &job->selection, &job->functions,
					  (struct replay_limits){ job->options->depth,
								  job->options->selection.range });

	job->traces.has_chosen_threads = options_select(job->options, BY_THREAD);
	return error || !options_select(job->options, BY_TIME) ? error : job_check_time_stamps(job);
}

static struct error *find_traces(struct job *job)
{
	if (job != job->whole) {
		traces_of_thread(&job->traces, &job->whole->traces, *job->selection.threads.items);
		return NULL;
	}
	if (!threads_have_trace(&job->selection.threads))
		return trace_missing_error(&job->inputs->profile);

	struct error *error = job_open_traces(job);

	return error ? error : function_list_check(&job->functions);
}

struct error *job_provide(struct job *job)
{
	if (job->is_provided)
		return NULL;
	job->is_provided = true;

	struct error *error = find_costs(job);

	if (error)
		return error;
	if (needs_include(job->needs, NEED_GRAPH))
		graph_init(&job->graph, &job->costs, find_graph_settings(job));
	if (needs_include(job->needs, NEED_LINE_COSTS) && !job->selection.locator.by_line)
		query_by_line(&job->line_costs, &job->costs);
	if (needs_include(job->needs, NEED_FUNCTIONS)) {
		function_list_init(&job->functions, &job->graph, &job->options->roots);
		add_matches(&job->functions, job->has_match);
	}
	return needs_include(job->needs, NEED_TRACE) ? find_traces(job) : NULL;
}
