/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses rows of the table of reports, and checks the options against them. */
#ifndef CLI_CHOSEN_REPORTS_H
#define CLI_CHOSEN_REPORTS_H

#include "cli/report_table.h"

struct chosen_report {
	const struct report *report;
	const void *result; /* once it has been analysed */
};

/* All zero is empty.  The reports are in the order in which they are printed. */
struct chosen_reports {
	struct chosen_report *items;
	size_t length, capacity;
	unsigned needs, takes; /* of all of them */
};

/* The default reports depend on what the profile holds.  Before it is read, that is NULL. */
void chosen_reports_init(struct chosen_reports *reports, const struct options *options,
			 const struct profile *profile);
void chosen_reports_fini(struct chosen_reports *reports);

/* Refuses options that do not go with the reports, and notes those that have no effect. */
struct error *chosen_reports_check(const struct options *options, struct notes *notes);

#endif
