/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/report_run.h"

#include "analysis/trace/trace_notes.h"
#include "cli/files.h"
#include "output/text/text.h"

static struct error *analyse(struct job *job, const struct report *report, const void **result)
{
	/* Costs are worked out this late so that the sum's notes come before theirs. */
	struct error *error = report->needs & NEED_COSTS ? job_provide(job) : NULL;

	return error ? error : report->analyse(job, result);
}

struct error *report_run_analyse(struct report_run *run, const struct options *options,
				 const struct loaded *inputs, const struct job *old)
{
	chosen_reports_init(&run->reports, options, &inputs->profile);

	struct error *error = job_init(&run->job, options, inputs, run->reports.needs);

	run->job.old = old;
	FOR_EACH (chosen, run->reports)
		if (!error)
			error = analyse(&run->job, chosen->report, &chosen->result);
	return error;
}

static bool is_per_thread(const struct report_run *run, const struct report *report)
{
	return run->job.options->per_thread && (report->takes & BY_EACH_THREAD);
}

static struct error *write_thread(struct report_run *run, struct output *output,
				  const struct thread *thread)
{
	AUTO(job) struct job job;
	struct error *error = NULL;

	job_init_for_thread(&job, &run->job, &thread);
	thread_heading_write(output, thread);
	FOR_EACH (chosen, run->reports) {
		const void *result = NULL;

		if (!is_per_thread(run, chosen->report))
			continue;
		error = analyse(&job, chosen->report, &result);
		if (!error)
			error = chosen->report->write(output, result);
		if (error)
			break;
	}
	return error;
}

static struct error *write_threads(struct report_run *run, struct output *output)
{
	struct thread_totals threads = { 0 };
	struct error *error = NULL;

	/* A trace can have calls in a thread that has neither samples nor counts. */
	thread_totals_init(&threads, &run->job.costs, needs_include(run->job.needs, NEED_TRACE));
	FOR_EACH (total, threads)
		if (!error)
			error = write_thread(run, output, total->thread);
	free(threads.items);
	return error;
}

/* Damage in a trace shows only as it is read, and some writers are the first to read it. */
static void add_final_notes(const struct job *job, const struct report *report)
{
	const struct context_tree *tree = &job->tree;
	const struct context *top = tree->contexts.items;
	const struct spent *total = top ? &(struct spent){ top->total, top->wait_ns } : NULL;

	diagnose_trace_files(&job->traces, job->notes);
	if (tree->is_sampled && job->graph.from_bins > 0)
		note(job->notes,
		     "%.2f %c of the %s has no stacks, as its profile has no record, and so has no callers here",
		     measure_in_units(tree->measure, job->graph.from_bins),
		     tree->measure->unit.letter, tree->measure->quantity);
	if (report->analyse == analyse_call_stats) {
		diagnose_call_stats(&job->stats, &job->traces, job->notes);
		total = &job->stats.total;
	}
	/* The last states have no sums of time that could be in doubt. */
	if (report->write != last_states_write)
		diagnose_trace_times(&job->traces, total, job->notes);
	diagnose_timeline(&job->timeline, "the time line has", job->notes);
	diagnose_trace_range(&job->traces, job->notes);
	if (tree->is_cut)
		note(job->notes,
		     "the tree is cut at %d contexts, and the time of later ones is their callers'; narrow it with --depth or --function",
		     MOST_CONTEXTS);
}

struct error *report_run_write(struct report_run *run)
{
	const struct options *options = run->job.options;
	AUTO(destination) struct destination destination = { 0 };
	struct error *error = open_output(&destination, run->job.inputs, options->output_path,
					  false);
	struct output output = { destination.out, &options->style, .notes = run->job.notes };

	notes_print(output.notes);
	FOR_EACH (chosen, run->reports)
		if (!error && !is_per_thread(run, chosen->report))
			error = chosen->report->write(&output, chosen->result);
	if (!error && options->per_thread && (run->reports.takes & BY_EACH_THREAD))
		error = write_threads(run, &output);
	if (error)
		return error;
	FOR_EACH (chosen, run->reports)
		if (needs_include(chosen->report->needs, NEED_WHOLE_STACKS))
			add_final_notes(&run->job, chosen->report);
	return destination_commit(&destination);
}

void report_run_fini(struct report_run *run)
{
	job_fini(&run->job);
	chosen_reports_fini(&run->reports);
}
