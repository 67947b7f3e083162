/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --diff: reads and analyses two profiles, each with its own executable, and compares them. */
#ifndef DIFF_H
#define DIFF_H

#include "options.h"

/* Sets the flag if --fail-above is exceeded. */
struct error *diff_run(const struct options *options, bool *has_regressed);

#endif
