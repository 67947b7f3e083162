/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/analyses.h"

#include "base/progress.h"
#include "cli/next_commands.h"
#include "output/html/html.h"

struct error *analyse_graph(struct job *job, const void **result)
{
	*result = &job->graph;
	return NULL;
}

struct error *analyse_modules(struct job *job, const void **result)
{
	module_totals_init(&job->module_totals, &job->costs);
	*result = &job->module_totals;
	return NULL;
}

struct error *analyse_threads(struct job *job, const void **result)
{
	thread_totals_init(&job->thread_totals, &job->costs, false);
	*result = &job->thread_totals;
	return NULL;
}

static const struct costs *costs_by_line(const struct job *job)
{
	return job->selection.locator.by_line ? &job->costs : &job->line_costs;
}

struct error *analyse_counts(struct job *job, const void **result)
{
	executions_init(&job->executions, costs_by_line(job), TOPIC_COUNTS,
			job->selection.locator.by_line);
	executions_order(&job->executions, job->options->with_unused,
			 (size_t)job->options->style.top);
	*result = &job->executions;
	return NULL;
}

static void annotate(struct job *job, bool is_for_page)
{
	struct annotation_settings settings = {
		.directories = job->options->source_directories,
		.gcov = &job->inputs->gcov,
		.with_recursion = job->selection.locator.by_line || is_for_page,
		.with_unused = job->options->with_unused,
		.with_totals = !is_for_page,
		.is_quiet = is_for_page,
		.repeats_counts = job->options->repeats_counts,
	};

	annotation_init(&job->annotation, costs_by_line(job), settings, job->notes);
}

struct error *analyse_source(struct job *job, const void **result)
{
	annotate(job, false);
	*result = &job->annotation;
	return NULL;
}

struct error *analyse_summary(struct job *job, const void **result)
{
	summary_init(&job->summary, &job->graph, job->options->source_directories, job->notes);
	job->summary.is_selection = options_select(job->options,
						   BY_THREAD | BY_TIME | BY_STACK | BY_SAMPLES);
	next_commands_add(&job->summary, job->options);
	*result = &job->summary;
	return NULL;
}

struct error *analyse_function_order(struct job *job, const void **result)
{
	link_order_of_functions(&job->link_order, &job->costs);
	*result = &job->link_order;
	return NULL;
}

struct error *analyse_file_order(struct job *job, const void **result)
{
	link_order_of_files(&job->link_order, &job->costs, &job->inputs->file_map, job->notes);
	*result = &job->link_order;
	return NULL;
}

struct error *analyse_files(struct job *job, const void **result)
{
	*result = &job->inputs->files;
	return NULL;
}

struct error *analyse_addresses(struct job *job, const void **result)
{
	*result = &job->inputs->sum;
	return NULL;
}

static struct compared side_of(const struct job *job)
{
	return (struct compared){ *job->inputs->paths.items, &job->graph };
}

static const struct comparison *compare(struct job *job)
{
	/* These notes are about both profiles, so they must not start with "new profile". */
	const char *subject = job->notes->subject;

	job->notes->subject = NULL;
	comparison_init(&job->comparison, (struct compared[]){ side_of(job->old), side_of(job) },
			job->notes);
	job->notes->subject = subject;
	return &job->comparison;
}

struct error *analyse_comparison(struct job *job, const void **result)
{
	*result = compare(job);
	return NULL;
}

static bool shows_lines(const struct job *job)
{
	return job->graph.by_line && (job->needs & NEED_LINE_TOTALS);
}

struct error *analyse_graph_export(struct job *job, const void **result)
{
	graph_export_init(&job->graph_export, &job->graph, shows_lines(job));
	*result = &job->graph_export;
	return NULL;
}

struct error *analyse_picture(struct job *job, const void **result)
{
	graph_export_init(&job->graph_export, &job->graph, shows_lines(job));
	pruned_graph_init(&job->graph_export.pruned, &job->graph, (size_t)job->options->style.top);
	*result = &job->graph_export;
	return NULL;
}

struct error *analyse_tree(struct job *job, const void **result)
{
	*result = &job->tree;
	if (needs_include(job->needs, NEED_TRACE)) {
		context_tree_from_traces(&job->tree, &job->traces);
		return NULL;
	}
	context_tree_from_stacks(&job->tree, &job->costs, &job->functions, job->options->depth);
	return job == job->whole ? function_list_check(&job->functions) : NULL;
}

struct error *analyse_stack_export(struct job *job, const void **result)
{
	struct error *error = analyse_tree(job, result);

	stack_export_init(&job->stack_export, &job->tree, &job->functions,
			  !options_select(job->options, BY_TIME | BY_STACK));
	*result = &job->stack_export;
	return error;
}

struct error *analyse_call_stats(struct job *job, const void **result)
{
	call_stats_init(&job->stats, &job->traces);
	*result = &job->stats;
	return NULL;
}

struct error *analyse_events(struct job *job, const void **result)
{
	*result = &job->traces;
	return NULL;
}

struct error *analyse_timeline(struct job *job, const void **result)
{
	/* About 60 MB, which viewers open in seconds. */
	enum { USUAL_CALLS = 500 * 1000 };
	uint64_t top = job->options->style.top;
	struct error *error = job_check_time_stamps(job);

	if (error)
		return error;
	progress_start("reading the trace", job->traces.size);
	job->timeline = timeline_plan(&job->traces, top ? top : USUAL_CALLS);
	progress_stop();
	*result = &job->timeline;
	return NULL;
}

/* The page repeats all notes, so it has no final notes: they must be known before it is written. */
struct error *analyse_page(struct job *job, const void **result)
{
	struct page *page = &job->page;

	*page = (struct page){ &job->functions, &job->selection.threads, &job->traces,
			       .most_calls = (size_t)job->options->style.top };
	if (needs_include(job->needs, NEED_LINE_COSTS)) {
		annotate(job, true);
		page->annotation = &job->annotation;
	}
	FOR_EACH (node, job->graph.functions)
		function_list_add_node(&job->functions, node);

	struct error *error = job_open_traces(job);

	if (!error)
		error = function_list_check(&job->functions);
	if (error)
		return error;
	if (job->old)
		page->comparison = compare(job);
	page_init(page);
	for (double room; (room = html_room_for_samples(page)) < 1;)
		if (!page_shrink(page, room))
			break;
	page_diagnose(page, job->notes);
	*result = page;
	return NULL;
}
