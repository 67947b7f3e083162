/* SPDX-License-Identifier: GPL-3.0-or-later */
/* gprof-lite: reads, attributes, analyses and reports, in that order. */
#include <errno.h>

#include "analysis/diagnose.h"
#include "analysis/match.h"
#include "input/load.h"
#include "options.h"

static struct error *add_profile(struct tally *tally, const char *path,
				 bool force)
{
	const struct object *object = tally->symtab->object;
	AUTO(profile) struct profile profile = { 0 };
	struct error *error = diagnose_missing(object, path);

	if (!error)
		error = profile_load(&profile, path, object->target);
	if (error)
		return error;
	error = match_profile(tally->symtab, &profile);
	if (error && !force)
		return diagnose_mismatch(object, error);
	if (error)
		note("%s: %s; the names below may be wrong", path,
		     error->cause);
	error_free(error);
	diagnose_profile(object, &profile);
	return tally_add(tally, &profile);
}

static void write_reports(const struct options *options,
			  const struct graph *graph)
{
	if (options->flat)
		flat_write(stdout, graph, &options->style);
	if (options->flat && options->call_graph)
		fputs("\f\n", stdout);
	if (options->call_graph) {
		call_graph_write(stdout, graph, &options->style);
		fputs("\f\n", stdout);
		index_write(stdout, graph);
	}
}

static struct error *report(const struct options *options)
{
	AUTO(object) struct object object = { 0 };
	AUTO(symtab) struct symtab symtab = { 0 };
	AUTO(tally) struct tally tally = { 0 };
	AUTO(graph) struct graph graph = { 0 };
	struct error *error = object_open(&object, options->executable);

	if (error)
		return error;
	symtab_init(&symtab, &object);
	tally_init(&tally, &symtab);
	FOR_EACH (path, options->profiles) {
		error = add_profile(&tally, *path, options->force);
		if (error)
			return error;
	}
	graph_init(&graph, &tally, options->with_unused);
	diagnose_sum(&tally, &graph);
	write_reports(options, &graph);
	return NULL;
}

static struct error *close_output(void)
{
	bool failed_earlier = ferror(stdout);

	if (!fclose(stdout) && !failed_earlier)
		return NULL;
	return error_advise(error_new("standard output",
				      "cannot write the report: %s",
				      strerror(errno)),
			    "Make room, or send it elsewhere.");
}

static struct error *run(int argc, char **argv)
{
	struct options options;
	struct error *error = options_parse(&options, argc, argv);

	if (error)
		return error;
	if (options.help)
		options_write_help(stdout);
	else if (options.version)
		puts("gprof-lite " PACKAGE_VERSION);
	else
		error = report(&options);
	return error ? error : close_output();
}

int main(int argc, char **argv)
{
	xmalloc_set_program_name("gprof-lite");

	struct error *error = run(argc, argv);

	if (!error)
		return EXIT_SUCCESS;
	error_print(error);
	error_free(error);
	return EXIT_FAILURE;
}
