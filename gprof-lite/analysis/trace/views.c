/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/trace/views.h"

#include <inttypes.h>

#include "base/progress.h"
#include "symbols/instrumentation.h"

bool view_is_sampled(enum view view, const struct run_threads *threads)
{
	if (view == VIEW_SAMPLES || view == VIEW_PAGE)
		return true;
	FOR_EACH (thread, *threads)
		if (thread->process->trace.exists)
			return false;
	return view == VIEW_TREE;
}

/* gmon-run --trace is no advice where it cannot work, or may be what has just been tried. */
static const char *advise_on_tracing(const struct sum *sum)
{
	const struct object *object = sum->symtab->object;

	if (object_starts_profile(object) || object->cpu != CPU_X86_64)
		return "A trace needs code that is compiled and linked with gmon-cc --trace, and a run without GMON_TRACE=off.";
	if (sum->uncounted.was_patching)
		return "Under gmon-run that takes --trace, not --count alone or --trace=off, and a call of a function that it can trace.";
	return "Run the program with gmon-run --trace; or compile and link with gmon-cc --trace, and run it again.";
}

static struct error *lacks_trace(const struct runs *runs, const struct sum *sum)
{
	const struct recording *recording = runs->recordings.length ? *runs->recordings.items :
								      NULL;

	if (recording && recording->header.form == GMON_FORM_SUM)
		return error_advise(error_new(recording->path,
					      "this view needs a trace, and a sum keeps none"),
				    "Name the profiles that it was made from.");
	return error_advise(error_new(recording ? recording->path : NULL,
				      "this view needs a trace, and %s",
				      recording ? "this record has none" :
						  "the profile has no record that could hold one"),
			    "%s", advise_on_tracing(sum));
}

static struct error *open_traces(struct views *views, const struct runs *runs,
				 const struct run_threads *threads)
{
	struct error *error = traces_open(&views->traces, runs, threads, &views->functions);

	if (error)
		return error;
	if (!views->traces.processes.length)
		return views->settings->view == VIEW_PAGE ?
			       NULL :
			       lacks_trace(runs, views->functions.graph->tally->sum);
	if ((limits_have_range(views->settings->limits) ||
	     views->settings->view == VIEW_TIME_LINE) &&
	    !traces_have_times(&views->traces))
		return error_advise(
			error_new(
				NULL,
				"a time line, --since and --until need time stamps, and this trace has none"),
			"Run the program without GMON_TRACE_CLOCK=none.");
	return function_list_check(&views->functions);
}

static void add_calls(struct views *views, const struct tally *tally)
{
	FOR_EACH (call, tally->calls) {
		struct view_call shown = { { function_list_add_symbol(&views->functions,
								      call->callee) },
					   1,
					   call->count };

		if (call->caller != CALLER_OUTSIDE) {
			shown.path[1] = function_list_add_symbol(&views->functions, call->caller);
			shown.depth += !views->functions.items[shown.path[1]].is_hidden;
		}
		if (call->count && !views->functions.items[*shown.path].is_hidden)
			ARRAY_PUSH(views->calls) = shown;
	}
	views->has_calls = views->calls.length;
}

static void plan_timeline(struct views *views, size_t top)
{
	/* About 60 MB, which viewers open in seconds. */
	enum { USUAL_CALLS = 500 * 1000 };
	const struct traced_thread *first = views->traces.threads.items;

	views->budget = timeline_plan(&views->traces, &views->functions, views->settings->limits,
				      top ? top : USUAL_CALLS);
	if (first)
		views->origin_ns = fmax(traced_start_ns(first), views->settings->limits.since_ns);
}

/* A --top above this is the user's choice of a larger page. */
enum { USUAL_PAGE_CALLS = 200 * 1000 };

static void make_page_data(struct views *views, const struct run_threads *threads, double scale)
{
	struct replay_limits limits = views->settings->limits;

	page_data_init(&views->data, threads, &views->functions, limits, scale);

	uint64_t room = page_data_limit(&views->data, USUAL_PAGE_CALLS), top = views->page_calls;

	progress_start("reading the trace", 2 * views->traces.size);
	views->budget = timeline_plan(&views->traces, &views->functions, limits,
				      top && (top < room || scale == 1) ? top : room);
	page_data_add_traces(&views->data, &views->traces, limits, &views->budget);
	progress_stop();
}

static struct error *find_page_data(struct views *views, const struct runs *runs,
				    const struct run_threads *threads, size_t top)
{
	/* The page knows them by their positions in the graph. */
	FOR_EACH (node, views->functions.graph->functions)
		function_list_add_node(&views->functions, node);

	struct error *error = open_traces(views, runs, threads);

	views->page_calls = top;
	if (!error)
		make_page_data(views, threads, 1);
	return error;
}

bool views_shrink_page_data(struct views *views, double factor)
{
	/* Not all of its limits are met, so it shrinks by less than they do. */
	const double margin = 0.7, least_scale = 0.001;
	const struct run_threads *threads = views->data.threads;
	double scale = views->data.scale;

	if (scale <= least_scale || views->page_calls > USUAL_PAGE_CALLS)
		return false;
	page_data_fini(&views->data);
	make_page_data(views, threads, fmax(scale * factor * margin, least_scale));
	return true;
}

struct error *views_find(struct views *views, const struct view_settings *settings,
			 const struct runs *runs, const struct run_threads *threads,
			 const struct graph *graph, size_t top)
{
	views->settings = settings;
	function_list_init(&views->functions, graph, &settings->roots);
	if (settings->view == VIEW_PAGE)
		return find_page_data(views, runs, threads, top);
	if (view_is_sampled(settings->view, threads)) {
		context_tree_from_stacks(&views->tree, graph->tally, &views->functions,
					 settings->limits.depth);
		if (settings->view == VIEW_SAMPLES && !view_is_narrowed(settings))
			add_calls(views, graph->tally);
		return function_list_check(&views->functions);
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
	if (settings->view == VIEW_TIME_LINE)
		plan_timeline(views, top);
	progress_stop();
	return NULL;
}

void views_fini(struct views *views)
{
	free(views->calls.items);
	page_data_fini(&views->data);
	context_tree_fini(&views->tree);
	call_stats_fini(&views->stats);
	traces_fini(&views->traces);
	function_list_fini(&views->functions);
}

static void diagnose_stats(const struct views *views, struct notes *notes)
{
	const double least_subtracted_ns = 2e6;
	const struct call_stats *stats = &views->stats;
	uint64_t traced = stats->entries - stats->libc_entries,
		 counted = views->traces.counted_calls;
	bool is_filtered = view_is_narrowed(views->settings) || views->functions.has_hidden;

	/* A process may die between the two hooks of a call. */
	if (!is_filtered && traced + views->traces.threads.length < counted)
		note(notes,
		     "the trace has %" PRIu64 " of the %" PRIu64
		     " calls that were counted; the others were not traced, and their time is their traced callers'",
		     traced, counted);
	if (stats->parts.is_cut)
		note(notes,
		     "over %d calls of coroutines were unfinished or had moved between threads, so the figures for one call leave some of those out; choose less with --since and --until",
		     MOST_SPLIT_CALLS);
	if (stats->subtracted_ns > 2 * stats->total.cpu_ns &&
	    stats->subtracted_ns > least_subtracted_ns)
		note(notes,
		     "the hooks took longer than the program, so times are uncertain by about %.0f ns for each call, traced or filtered, and a callee may seem longer than its caller; the flat profile's samples do not depend on that",
		     fmax(1, stats->hook_ns / 10));
}

static bool is_notable(double part_ns, double whole_ns)
{
	const double least_ns = 1e6, least_share = 0.05;

	return part_ns > least_ns && part_ns > least_share * whole_ns;
}

static void diagnose_switches(struct spent doubtful, struct spent total, struct notes *notes)
{
	if (is_notable(doubtful.cpu_ns, total.cpu_ns))
		note(notes,
		     "%.0f%% of the CPU time is next to switches between coroutines, with no traced entry or exit to tell on which side; the flat profile will show where it belongs, as will a traced function around each switch",
		     fmin(100 * doubtful.cpu_ns / total.cpu_ns, 100));
	if (is_notable(doubtful.wait_ns, total.wait_ns))
		note(notes,
		     "%.0f%% of the waiting is next to switches between coroutines, and may belong to the calls on either side",
		     fmin(100 * doubtful.wait_ns / total.wait_ns, 100));
}

static void diagnose_ends(struct spent doubtful, struct spent total, struct notes *notes)
{
	if (is_notable(doubtful.cpu_ns, total.cpu_ns))
		note(notes,
		     "%.0f%% of the CPU time is at the ends of calls that did not return; part of it may belong where their exceptions or jumps landed, as the flat profile will show",
		     fmin(100 * doubtful.cpu_ns / total.cpu_ns, 100));
	if (is_notable(doubtful.wait_ns, total.wait_ns))
		note(notes,
		     "%.0f%% of the waiting is next to calls whose ends were not seen, after a tail call of untraced code or a jump; it may belong to them or to their callers",
		     fmin(100 * doubtful.wait_ns / total.wait_ns, 100));
}

/* It is known only for whole processes, of which the view may show a part. */
static void diagnose_ready_time(const struct traces *traces, struct spent total,
				struct notes *notes)
{
	const double least_ns = 50e6;
	double ready_ns = 0;

	FOR_EACH (process, traces->processes) {
		const struct gmon_process_chunk *chunk = &(*process)->file.process->chunk;

		if (chunk->flags & GMON_PROCESS_HAS_READY_TIME)
			ready_ns += (double)chunk->ready_ns;
	}
	ready_ns = fmin(ready_ns, total.wait_ns);
	if (ready_ns >= least_ns && is_notable(ready_ns, fmin(total.cpu_ns, total.wait_ns)))
		note(notes,
		     "up to %.2f s of the %.2f s of waiting was not blocked but ready to run, with no CPU free",
		     ready_ns / NS_PER_UNIT, total.wait_ns / NS_PER_UNIT);
}

static void diagnose_times(const struct views *views, struct notes *notes)
{
	struct doubtful_time doubtful = { 0 };
	struct spent total = { 0 };

	FOR_EACH (thread, views->traces.threads) {
		doubtful_time_add(&doubtful, thread->replayed->doubtful);
		spent_add(&total, thread->replayed->spent);
	}
	if (views->settings->view == VIEW_STATS)
		total = views->stats.total;
	else if (views->tree.contexts.length)
		total = views->tree.contexts.items->total;
	diagnose_ends(doubtful.at_ends, total, notes);
	diagnose_switches(doubtful.at_switches, total, notes);
	diagnose_ready_time(&views->traces, total, notes);
}

static void diagnose_budget(const struct views *views, struct notes *notes)
{
	const struct timeline_budget *budget = &views->budget;
	const char *holder = views->settings->view == VIEW_PAGE ?
				     "the time line and the call nesting have" :
				     "the time line has";

	if (budget->kept_calls < budget->calls && budget->least_ns == -INFINITY)
		note(notes,
		     "the call nesting has the first %" PRIu64 " calls of %" PRIu64
		     "; for more, raise --top",
		     budget->kept_calls, budget->calls);
	else if (budget->kept_calls < budget->calls)
		note(notes,
		     "%s the %" PRIu64 " calls of %.3f us or more, of %" PRIu64
		     "; for shorter ones, choose less with --since and --until, or raise --top",
		     holder, budget->kept_calls, budget->least_ns / 1000, budget->calls);
	if (budget->mark_stride > 1)
		note(notes, "%s one in %" PRIu64 " of the %" PRIu64 " marks", holder,
		     budget->mark_stride, budget->marks);
}

static void diagnose_page_data(const struct page_data *data, struct notes *notes)
{
	if (data->threads && data->scale < 1)
		note(notes,
		     "to stay small, the page has %.2g%% of the usual room for samples and calls",
		     100 * data->scale);
	if (data->has_cut_stacks)
		note(notes,
		     "the page has no room for the rarest stacks; their time is under <callers left out>, so totals in the flame graph and in a selection are too low");
	if (data->has_cut_functions)
		note(notes,
		     "the rarest samples lack their functions too, so self times in the flame graph and in a selection are too low; for more, choose threads with --thread");
	if (data->sample_stride > 1)
		note(notes,
		     "the page has the moments of one sample in %" PRIu64
		     ", so a range of time is less precise than the whole",
		     data->sample_stride);
	if (data->threads && !data->has_thread_calls)
		note(notes,
		     "the page has no room for each thread's calls; for those, choose threads with --thread");
	if (data->has_cut_details)
		note(notes,
		     "the time line and the call nesting have no room for the arguments of later calls; for those, choose less with --since and --until");
	if (data->least_stall_ns[STALL_WAIT] > 0)
		note(notes, "the time line shows only waits of %.0f us or more",
		     data->least_stall_ns[STALL_WAIT] / 1000);
	if (data->least_stall_ns[STALL_OWN] > 0)
		note(notes,
		     "the time line shows the profiler's work only where it took %.0f us or more",
		     data->least_stall_ns[STALL_OWN] / 1000);
}

static void diagnose_range(const struct views *views, struct notes *notes)
{
	double end_ns = 0;

	FOR_EACH (process, views->traces.processes)
		end_ns = fmax(end_ns, (*process)->end_ns);
	if (views->traces.processes.length && views->settings->limits.since_ns > end_ns)
		note(notes, "--since is later than the last known time of the run, %.6f s",
		     end_ns / NS_PER_UNIT);
}

void views_diagnose(const struct views *views, struct notes *notes)
{
	traces_diagnose(&views->traces, notes);
	if (views->traces.processes.length && !views->traces.threads.length)
		note(notes,
		     "the trace has no events of these threads: it was paused, or its filters chose nothing");
	if (views->settings->view == VIEW_STATS)
		diagnose_stats(views, notes);
	if (views->tree.is_sampled && views->functions.graph->stackless_ns > 0)
		note(notes,
		     "%.2f s of the time has no stacks, as its profile has no record, and so has no callers here",
		     views->functions.graph->stackless_ns / NS_PER_UNIT);
	if (views->settings->view != VIEW_STACKS)
		diagnose_times(views, notes);
	diagnose_budget(views, notes);
	diagnose_page_data(&views->data, notes);
	diagnose_range(views, notes);
	if (views->tree.is_cut)
		note(notes,
		     "the tree is cut at %d contexts, and the time of later ones is their callers'; narrow it with --depth or --function",
		     MOST_CONTEXTS);
}
