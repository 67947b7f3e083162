/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/diff.h"

#include "cli/reports.h"
#include "output/destination.h"

struct run {
	struct options options; /* borrows all that it points to */
	struct inputs inputs;
	struct results results;
};

static void run_fini(struct run *run)
{
	results_fini(&run->results);
	inputs_fini(&run->inputs);
}

static struct error *analyse(struct run *run, const struct options *options, const char *executable,
			     const char **profile, enum side side, struct notes *notes)
{
	run->options = *options;
	run->options.executable = executable;
	run->options.profiles.items = profile;
	run->options.profiles.length = 1;
	if (side == OLD || !options_want_page(options)) {
		run->options.top = 0;
		run->options.reports = REPORT_FLAT;
		run->options.view.view = VIEW_NONE;
		run->options.gcov_files.length = 0;
	}
	notes->subject = side_name(side);

	struct error *error = inputs_read(&run->inputs, &run->options, notes);

	if (!error && options->output_path &&
	    inputs_include(&run->inputs, options->output_path, true))
		error = error_advise(error_new(options->output_path,
					       "the output would replace this input"),
				     "Give -o another name.");
	if (!error)
		error = results_find(&run->results, &run->inputs);
	notes->subject = NULL;
	return error;
}

/* A growth that looks large beside a function's own time may be small beside the total. */
static void note_growth_within_limit(const struct comparison *comparison, struct notes *notes)
{
	const struct change *change = comparison_find_regression(comparison, MEASURE_TIME, 0);

	if (change)
		note(notes,
		     "the time of %s grew, but by %.1f%% of the old total, which is within the limit",
		     change->name,
		     100 * change_growth(change, MEASURE_TIME) / comparison->total.time_ns[OLD]);
}

static bool exceeds_limit(const struct comparison *comparison, const struct options *options,
			  struct notes *notes)
{
	enum measure_kind kind = options->fails_on_calls ? MEASURE_CALLS : MEASURE_TIME;
	const struct change *change = comparison_find_regression(comparison, kind,
								 options->limit_percent);

	if (kind == MEASURE_CALLS && !change_compares_calls(&comparison->total))
		note(notes,
		     "no function has a count in both profiles, so --fail-on=calls has checked nothing");
	if (change)
		note(notes, "the %s of %s grew by more than %g%% of the old total",
		     kind == MEASURE_TIME ? "time" : "calls", change->name, options->limit_percent);
	else if (kind == MEASURE_TIME)
		note_growth_within_limit(comparison, notes);
	return change;
}

struct error *diff_run(const struct options *options, bool *has_regressed, struct notes *notes)
{
	const char **operands = options->profiles.items;
	bool has_two_builds = options->profiles.length == 3;
	AUTO(run) struct run old = { 0 }, new = { 0 };
	AUTO(comparison) struct comparison comparison = { 0 };
	AUTO(destination) struct destination destination = { 0 };
	struct error *error = analyse(&old, options, options->executable, operands, OLD, notes);

	if (!error)
		error = analyse(&new, options, has_two_builds ? operands[1] : options->executable,
				operands + 1 + has_two_builds, NEW, notes);
	if (!error)
		error = destination_open(&destination, options->output_path);
	if (error)
		return error;
	comparison_init(&comparison,
			(struct compared[]){ { &old.results.graph, &old.inputs.runs },
					     { &new.results.graph, &new.inputs.runs } },
			notes);
	if (options_want_page(options))
		reports_write_page(destination.out, &new.results, &comparison, *operands);
	else
		comparison_write(destination.out, &comparison, (size_t)options->top,
				 &options->style);
	notes_print(notes);
	error = destination_commit(&destination);
	*has_regressed = options->has_limit && exceeds_limit(&comparison, options, notes);
	return error;
}
