/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Reads the command line into the options, and does nothing else. */
#ifndef CLI_COMMAND_LINE_H
#define CLI_COMMAND_LINE_H

#include "cli/options.h"

/* The options are all zero, and are the caller's to finish whatever the result. */
struct error *command_line_parse(struct options *options, int argc, char **argv);

/* --help, which Bash completion reads too. */
void help_write(struct printer *out);

#endif
