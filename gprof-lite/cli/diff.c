/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/diff.h"

#include "analysis/compare/pairing.h"
#include "cli/files.h"
#include "cli/report_run.h"

struct compared_profile {
	struct options options; /* a copy that names this profile, and borrows all else */
	struct loaded inputs;
};

static void compared_profile_fini(struct compared_profile *profile)
{
	loaded_fini(&profile->inputs);
}

/* Later notes are about this profile, until the caller changes their subject. */
static struct error *read_side(struct compared_profile *profile, const struct options *options,
			       enum side side, const char *old_program, struct notes *notes)
{
	const char **operands = options->load.profiles.items;
	bool has_two_builds = options->load.profiles.length == 3;

	profile->options = *options;
	profile->options.load.profiles.length = 1;
	profile->options.load.preferred_program = old_program;
	if (side == OLD) {
		profile->options.load.gcov_files.length = 0;
	} else {
		profile->options.load.executable = has_two_builds ? operands[1] :
								    options->load.executable;
		profile->options.load.profiles.items = &ARRAY_LAST(options->load.profiles);
	}
	notes->subject = side_name(side);
	return load(&profile->inputs, &profile->options.load, notes);
}

/* A growth that looks large beside a function's own time may be small beside the total. */
static void note_growth_within_limit(const struct comparison *comparison, struct notes *notes)
{
	const struct change *change = comparison_find_regression(comparison, CHANGE_OF_COST, 0);

	if (change)
		note(notes,
		     "the %s of %s grew, but by %.1f%% of the old total, which is within the limit",
		     comparison->measure->quantity, change->name,
		     100 * figure_growth(&change->self) / comparison->whole.self.cost[OLD]);
}

static bool exceeds_limit(const struct comparison *comparison, const struct options *options,
			  struct notes *notes)
{
	enum change_kind kind = options->fails_on_calls ? CHANGE_OF_CALLS : CHANGE_OF_COST;
	const struct change *change = comparison_find_regression(comparison, kind,
								 options->limit_percent);

	if (kind == CHANGE_OF_CALLS && !change_compares_calls(&comparison->whole))
		note(notes,
		     "no function has a count in both profiles, so --fail-on=calls has checked nothing");
	if (change)
		note(notes, "the %s of %s grew by more than %g%% of the old total",
		     kind == CHANGE_OF_COST ? comparison->measure->quantity : "calls", change->name,
		     options->limit_percent);
	else if (kind == CHANGE_OF_COST)
		note_growth_within_limit(comparison, notes);
	return change;
}

/* A limit that passes because the options have selected nothing would hide every regression. */
static struct error *check_limit_applies(const struct comparison *comparison,
					 const struct options *options)
{
	if (!options->has_limit || !options_select(options, BY_TIME | BY_STACK))
		return NULL;
	if (comparison->whole.self.cost[OLD] > 0 || comparison->whole.self.cost[NEW] > 0)
		return NULL;
	return error_advise(
		error_new(
			NULL,
			"neither profile has samples in this selection, so --fail-above has nothing to check"),
		"Widen --since, --until or --function.");
}

/* Otherwise all of that module's code would seem to have moved from some rows to others. */
static struct error *check_sources_are_alike(const struct job *old, const struct job *new)
{
	enum side lacking;
	const struct module *module =
		options_select(new->options, BY_OWN_CODE | BY_LINE | BY_INLINING) ?
			pairing_find_unlike_module((struct compared[]){ { .graph = &old->graph },
									{ .graph = &new->graph } },
						   &lacking) :
			NULL;

	if (!module)
		return NULL;
	return error_advise(
		error_new(
			NULL,
			"%s has no lines in the %s, so --own-code, -l and --inlines cannot divide both alike",
			module->name, side_name(lacking)),
		"Leave those out, or put a copy of that build, with -g, beside its profile.");
}

/* Only the new profile is reported on, but both must have their code divided alike. */
static unsigned needs_of_old_side(const struct options *options)
{
	AUTO(chosen_reports) struct chosen_reports reports;

	chosen_reports_init(&reports, options, NULL);
	return NEED_GRAPH | NEED_ALL_ROWS | (reports.needs & NEED_INLINED_FRAMES);
}

struct error *diff_run(const struct options *options, bool *has_regressed, struct notes *notes)
{
	AUTO(compared_profile) struct compared_profile old = { 0 }, new = { 0 };
	AUTO(job) struct job old_job = { 0 };
	AUTO(report_run) struct report_run run = { 0 };
	struct error *error = read_side(&old, options, OLD, NULL, notes);

	if (!error)
		error = check_output(&old.inputs, options->output_path, false);
	if (!error)
		error = job_init(&old_job, &old.options, &old.inputs, needs_of_old_side(options));
	if (!error)
		error = job_provide(&old_job);
	if (!error)
		error = read_side(&new, options, NEW, old.inputs.object.path, notes);
	if (!error)
		error = report_run_analyse(&run, &new.options, &new.inputs, &old_job);
	notes->subject = NULL;
	if (!error)
		error = check_sources_are_alike(&old_job, &run.job);
	if (!error)
		error = check_limit_applies(&run.job.comparison, options);
	if (!error)
		error = report_run_write(&run);
	if (!error && options->has_limit)
		*has_regressed = exceeds_limit(&run.job.comparison, options, notes);
	return error;
}
