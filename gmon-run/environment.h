/* SPDX-License-Identifier: MIT */
/* The variables that bring the runtime and the agent into the program and its children. */
#ifndef GMON_RUN_ENVIRONMENT_H
#define GMON_RUN_ENVIRONMENT_H

#include "options.h"
#include "program.h"
#include "run_directory.h"

/* A file that is installed beside this program; for the caller to free. */
char *installed_file(const char *name);

/* For the process that is about to run the program. */
void environment_prepare(const struct options *options, const struct program *program,
			 const struct run_directory *run);

#endif
