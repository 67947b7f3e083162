/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/run.h"

#include "cli/files.h"
#include "output/text/text.h"

static struct error *analyse(struct job *job, const struct report *report, const void **result)
{
	/* Costs are worked out this late so that the sum's notes come before theirs. */
	struct error *error = report->needs & NEED_COSTS ? job_provide(job) : NULL;

	return error ? error : report->analyse(job, result);
}

struct error *run_analyse(struct run *run, const struct options *options,
			  const struct loaded *inputs, const struct job *old)
{
	choice_init(&run->choice, options, &inputs->profile);

	struct error *error = job_init(&run->job, options, inputs, run->choice.needs);

	run->job.old = old;
	FOR_EACH (chosen, run->choice)
		if (!error)
			error = analyse(&run->job, chosen->report, &chosen->result);
	return error;
}

static bool is_per_thread(const struct run *run, const struct report *report)
{
	return run->job.options->per_thread && (report->takes & BY_EACH_THREAD);
}

static struct error *write_thread(struct run *run, struct output *output,
				  const struct thread *thread)
{
	AUTO(job) struct job job;
	struct error *error = NULL;

	job_init_for_thread(&job, &run->job, &thread);
	thread_heading_write(output, thread);
	FOR_EACH (chosen, run->choice) {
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

static struct error *write_threads(struct run *run, struct output *output)
{
	struct thread_totals threads = { 0 };
	struct error *error = NULL;

	/* A trace can have calls in a thread that was never sampled, and whose calls were not
	 * counted. */
	thread_totals_init(&threads, &run->job.costs, needs_include(run->job.needs, NEED_TRACE));
	FOR_EACH (total, threads)
		if (!error)
			error = write_thread(run, output, total->thread);
	free(threads.items);
	return error;
}

struct error *run_write(struct run *run)
{
	const struct options *options = run->job.options;
	AUTO(destination) struct destination destination = { 0 };
	struct error *error = open_output(&destination, run->job.inputs, options->output_path,
					  false);
	struct output output = { destination.out, &options->style, .notes = run->job.notes };

	notes_print(output.notes);
	FOR_EACH (chosen, run->choice)
		if (!error && !is_per_thread(run, chosen->report))
			error = chosen->report->write(&output, chosen->result);
	if (!error && options->per_thread && (run->choice.takes & BY_EACH_THREAD))
		error = write_threads(run, &output);
	if (error)
		return error;
	FOR_EACH (chosen, run->choice)
		if (chosen->report->review)
			chosen->report->review(&run->job);
	return destination_commit(&destination);
}

void run_fini(struct run *run)
{
	job_fini(&run->job);
	choice_fini(&run->choice);
}
