/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The commands that a summary suggests, for the same profile and selection. */
#ifndef CLI_NEXT_COMMANDS_H
#define CLI_NEXT_COMMANDS_H

#include "analysis/summary/summary.h"
#include "cli/options.h"

void next_commands_add(struct summary *summary, const struct options *options);

#endif
