/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Takes the chosen reports through their steps: first all analyses, and then all writers. */
#ifndef CLI_REPORT_RUN_H
#define CLI_REPORT_RUN_H

#include "cli/chosen_reports.h"

/* All zero is empty.  Its parts point to each other, so it must not move once it is analysed. */
struct report_run {
	struct chosen_reports reports;
	struct job job;
};

/* With --diff, the old profile's job is given; else NULL. */
struct error *report_run_analyse(struct report_run *run, const struct options *options,
				 const struct loaded *inputs, const struct job *old);

struct error *report_run_write(struct report_run *run);
void report_run_fini(struct report_run *run);

#endif
