/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses rows of the table of reports, and checks the options against them. */
#ifndef CLI_CHOICE_H
#define CLI_CHOICE_H

#include "cli/report_table.h"

struct chosen_report {
	const struct report *report;
	const void *result; /* once it has been analysed */
};

/* All zero is empty.  The reports are in the order in which they are printed. */
struct choice {
	struct chosen_report *items;
	size_t length, capacity;
	unsigned needs, takes; /* of all of them */
};

/* The default reports depend on what the profile holds.  Before it is read, that is NULL. */
void choice_init(struct choice *choice, const struct options *options,
		 const struct profile *profile);
void choice_fini(struct choice *choice);

/* Refuses options that do not go with the reports, and notes those that have no effect. */
struct error *choice_check(const struct options *options, struct notes *notes);

#endif
