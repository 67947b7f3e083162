/* SPDX-License-Identifier: GPL-3.0-or-later */
/* gprof-lite: reads, analyses and reports, in that order. */
#include <signal.h>

#include "cli/command_line.h"
#include "cli/diff.h"
#include "cli/report_run.h"
#include "output/destination.h"

enum { EXIT_REGRESSION = 2 };

static struct error *describe_self(const struct options *options)
{
	AUTO(destination) struct destination destination = { 0 };
	struct error *error = destination_open(&destination, NULL);

	if (error)
		return error;
	if (options->help)
		help_write(destination.out);
	else
		print(destination.out, "gprof-lite " PACKAGE_VERSION "\n");
	return destination_commit(&destination);
}

static struct error *make_reports(const struct options *options, struct notes *notes)
{
	AUTO(loaded) struct loaded inputs = { 0 };
	AUTO(report_run) struct report_run run = { 0 };
	struct error *error = load(&inputs, &options->load, notes);

	if (!error)
		error = report_run_analyse(&run, options, &inputs, NULL);
	return error ? error : report_run_write(&run);
}

static struct error *obey(int argc, char **argv, bool *has_regressed, struct notes *notes)
{
	AUTO(options) struct options options = { 0 };
	struct error *error = command_line_parse(&options, argc, argv);

	notes->prints_remarks = options.is_verbose;
	if (!error)
		error = chosen_reports_check(&options, notes);
	if (!error && (options.help || options.version))
		return describe_self(&options);
	if (!error && options.demangling_style)
		error = names_choose_style(options.demangling_style);
	if (error)
		return error;
	return options.reports & REPORT_DIFF ? diff_run(&options, has_regressed, notes) :
					       make_reports(&options, notes);
}

int main(int argc, char **argv)
{
	memory_init();
	xmalloc_set_program_name("gprof-lite");
	/* A limit on file size is then an error like a full disk. */
	signal(SIGXFSZ, SIG_IGN);

	bool has_regressed = false;
	AUTO(notes) struct notes notes = { 0 };
	struct error *error = obey(argc, argv, &has_regressed, &notes);

	notes_print(&notes);
	if (!error)
		return has_regressed ? EXIT_REGRESSION : EXIT_SUCCESS;
	error_print(error);
	error_free(error);
	return EXIT_FAILURE;
}
