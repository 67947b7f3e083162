/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --diff: reads two profiles, each with its own executable, for a report that compares them. */
#ifndef CLI_DIFF_H
#define CLI_DIFF_H

#include "cli/options.h"

/* Sets the flag if --fail-above is exceeded. */
struct error *diff_run(const struct options *options, bool *has_regressed, struct notes *notes);

#endif
