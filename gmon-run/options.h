/* SPDX-License-Identifier: MIT */
/* The command line and the settings file.  A bad one ends the program with a message. */
#ifndef GMON_RUN_OPTIONS_H
#define GMON_RUN_OPTIONS_H

#include <stdio.h>
#include <sys/types.h>

#include "base/patch_rules.h"
#include "common/settings/variables.h"

/* What %e becomes in the parsed GMON_OUT, so that each process can put its own name there. */
#define PROGRAM_MARK "\1"

struct options {
	bool help, version;
	pid_t paused, resumed;
	bool counts, traces, reports, summarizes, ignores_children, is_quiet;
	const char *out_directory; /* or NULL; GMON_OUT then leads into it */
	struct patch_rules modules, functions;
	struct texts reader_options;
	struct gmon_settings settings; /* as the environment now has them */
	char **command;
};

static inline bool options_run_reader(const struct options *options)
{
	return options->reports || options->summarizes;
}

/*
 * The structure starts all zero.  The options that stand for variables are put in the environment.
 */
void options_parse(struct options *options, int argc, char **argv);
void options_write_help(FILE *out);

/* Turns a parsed path back into a value for GMON_OUT, in which only %p and %e are left open. */
char *options_as_pattern(const char *text, size_t length);

#endif
