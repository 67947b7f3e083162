/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the chosen reports through their steps: first all analyses, and then all writers. */
#ifndef CLI_RUN_H
#define CLI_RUN_H

#include "cli/choice.h"

/* All zero is empty.  It must not move once it is analysed, because its parts point to each other.
 */
struct run {
	struct choice choice;
	struct job job;
};

/* With --diff, the old profile's job is given; else NULL. */
struct error *run_analyse(struct run *run, const struct options *options,
			  const struct loaded *inputs, const struct job *old);

struct error *run_write(struct run *run);
void run_fini(struct run *run);

#endif
