/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/views.h"

#include <inttypes.h>

#include "base/progress.h"

bool view_is_sampled(enum view view, const struct run_threads *threads)
{
	FOR_EACH (thread, *threads)
		if (thread->process->trace.exists)
			return false;
	return view == VIEW_TREE;
}

static struct error *lacks_trace(const struct runs *runs)
{
	const struct recording *recording = runs->recordings.length ? *runs->recordings.items :
								      NULL;

	if (recording && recording->header.form == GMON_FORM_SUM)
		return error_advise(error_new(recording->path,
					      "this view needs a trace, and a sum keeps none"),
				    "Name the profiles that it was made from.");
	return error_advise(
		error_new(recording ? recording->path : NULL, "this view needs a trace, and %s",
			  recording ? "this record has none" :
				      "the profile has no record that could hold one"),
		"Compile and link with gmon-cc --trace, and run the program again, without GMON_TRACE=off.");
}

static struct error *open_traces(struct views *views, const struct runs *runs,
				 const struct run_threads *threads)
{
	struct error *error = traces_open(&views->traces, runs, threads, &views->functions);

	if (error)
		return error;
	if (!views->traces.processes.length)
		return lacks_trace(runs);
	if (limits_have_range(views->settings->limits) && !traces_have_times(&views->traces))
		return error_advise(
			error_new(NULL,
				  "--since and --until need time stamps, and this trace has none"),
			"Run the program without GMON_TRACE_CLOCK=none.");
	return view_functions_check(&views->functions);
}

struct error *views_find(struct views *views, const struct view_settings *settings,
			 const struct runs *runs, const struct run_threads *threads,
			 const struct graph *graph)
{
	views->settings = settings;
	view_functions_init(&views->functions, graph, &settings->roots);
	if (view_is_sampled(settings->view, threads)) {
		context_tree_from_stacks(&views->tree, graph->tally->stacks, &views->functions,
					 settings->limits.depth);
		return view_functions_check(&views->functions);
	}

	struct error *error = open_traces(views, runs, threads);

	if (error)
		return error;
	progress_start("reading the trace", views->traces.size);
	if (settings->view == VIEW_STATS)
		call_stats_init(&views->stats, &views->traces, &views->functions, settings->limits);
	if (settings->view == VIEW_TREE)
		context_tree_from_traces(&views->tree, &views->traces, &views->functions,
					 settings->limits);
	progress_stop();
	return NULL;
}

void views_fini(struct views *views)
{
	context_tree_fini(&views->tree);
	call_stats_fini(&views->stats);
	traces_fini(&views->traces);
	view_functions_fini(&views->functions);
}

static void diagnose_stats(const struct views *views)
{
	const struct view_settings *settings = views->settings;
	const struct call_stats *stats = &views->stats;
	uint64_t traced = stats->entries - stats->libc_entries,
		 counted = views->traces.counted_calls;
	bool is_filtered = settings->roots.length || settings->limits.depth < UINT32_MAX ||
			   limits_have_range(settings->limits) || views->functions.has_hidden;

	/* A process may die between the two hooks of a call. */
	if (!is_filtered && traced + views->traces.threads.length < counted)
		note("the trace has %" PRIu64 " of the %" PRIu64
		     " calls that were counted; the others were not traced, and their time is their traced callers'",
		     traced, counted);
	if (!is_filtered && stats->subtracted_ns > 2 * stats->total.cpu_ns &&
	    traced >= CANDIDATE_LEAST_CALLS)
		note("the hooks took longer than the program, so times are uncertain by about %.0f ns for each call of a function and of its callees; the flat profile's samples do not depend on that",
		     fmax(1, stats->hook_ns / 10));
}

void views_diagnose(const struct views *views)
{
	traces_diagnose(&views->traces);
	if (views->traces.processes.length && !views->traces.threads.length)
		note("the trace has no events of these threads: it was paused, or its filters chose nothing");
	if (views->settings->view == VIEW_STATS)
		diagnose_stats(views);
	if (views->tree.is_cut)
		note("the tree is cut at %d contexts, and the time of later ones is their callers'; narrow it with --depth or --function",
		     MOST_CONTEXTS);
}
