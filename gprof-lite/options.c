/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "options.h"

#include <getopt.h>
#include <limits.h>

enum { OPTION_FORCE = UCHAR_MAX + 1 };

#define SWITCH(member) offsetof(struct options, member)

static const struct definition {
	int code;
	const char *name;
	size_t member; /* the bool that it sets */
	const char *help;
} definitions[] = {
	{ 'p', "flat-profile", SWITCH(flat), "print the flat profile" },
	{ 'q', "graph", SWITCH(call_graph),
	  "print the call graph and its index" },
	{ 'b', "brief", SWITCH(style.brief), "leave out the explanations" },
	{ 'z', "display-unused-functions", SWITCH(with_unused),
	  "also list functions without time or calls" },
	{ OPTION_FORCE, "force", SWITCH(force),
	  "read a profile that seems to be another program's" },
	{ 'h', "help", SWITCH(help), "print this help" },
	{ 'v', "version", SWITCH(version), "print the version" },
};

enum { DEFINITION_COUNT = ARRAY_SIZE(definitions) };

void options_write_help(FILE *out)
{
	fputs("Usage: gprof-lite [OPTION...] [EXECUTABLE [PROFILE...]]\n"
	      "Print the flat profile and the call graph of a program's runs.\n"
	      "The defaults are a.out and gmon.out; several profiles are summed.\n\n",
	      out);
	for (size_t i = 0; i < DEFINITION_COUNT; i++) {
		const struct definition *option = &definitions[i];

		if (option->code <= UCHAR_MAX)
			fprintf(out, "  -%c, ", option->code);
		else
			fputs("      ", out);
		fprintf(out, "--%s\n          %s\n", option->name,
			option->help);
	}
	fputs("\nExample: gmon-cc gcc -O2 -g prog.c -o prog && ./prog && gprof-lite prog\n",
	      out);
}

static struct error *bad_option(char **argv)
{
	bool is_long = !optopt || optopt > UCHAR_MAX;

	return error_advise(
		is_long ?
			error_new(NULL, "unknown option %s", argv[optind - 1]) :
			error_new(NULL, "unknown option -%c", optopt),
		"gprof-lite --help lists the options.");
}

static bool apply(struct options *options, int code)
{
	for (size_t i = 0; i < DEFINITION_COUNT; i++)
		if (definitions[i].code == code) {
			*((bool *)options + definitions[i].member) = true;
			return true;
		}
	return false;
}

struct error *options_parse(struct options *options, int argc, char **argv)
{
	static const char *const default_profile = "gmon.out";
	struct option long_options[DEFINITION_COUNT + 1] = { 0 };
	char letters[DEFINITION_COUNT + 1] = "";

	for (size_t i = 0; i < DEFINITION_COUNT; i++) {
		long_options[i].name = definitions[i].name;
		long_options[i].val = definitions[i].code;
		if (definitions[i].code <= UCHAR_MAX)
			letters[strlen(letters)] = (char)definitions[i].code;
	}
	*options = (struct options){ .profiles = { &default_profile, 1 } };
	opterr = 0;
	for (int code; (code = getopt_long(argc, argv, letters, long_options,
					   NULL)) != -1;)
		if (!apply(options, code))
			return bad_option(argv);

	if (!options->flat && !options->call_graph)
		options->flat = options->call_graph = true;
	options->executable = optind < argc ? argv[optind++] : "a.out";
	if (optind < argc) {
		options->profiles.items = (const char *const *)argv + optind;
		options->profiles.length = (size_t)(argc - optind);
	}
	return NULL;
}
