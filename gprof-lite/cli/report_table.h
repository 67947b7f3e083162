/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Every report and format, described once.  --help and the errors about options follow from it. */
#ifndef CLI_REPORT_TABLE_H
#define CLI_REPORT_TABLE_H

#include "cli/analyses.h"

struct report {
	const char *name; /* as --format takes it, or else the report's option */
	unsigned needs; /* as enum need */
	report_analysis *analyse;
	report_writer *write;

	/*
	 * Ways of selecting, as enum selector.  One that is in neither set is refused.  One that is
	 * ignored has no meaning here, but scripts may already pass it, so it only gets a note.
	 */
	unsigned takes, ignores;
	bool ignores_top; /* it is always complete, so --top only gets a note */

	/* How the command line asks for it.  The sets are of enum report_option. */
	enum report_option option; /* 0 for a format */
	const char *files[3]; /* patterns for the names that imply the format after -o */
	unsigned only_for; /* with these reports, it stands for the earlier format of its name */
	unsigned replaces; /* it holds these reports, so their options only select in it */
	unsigned allows; /* these may be made beside a format, or beside --diff */
	const char *lacks; /* the package that this build would have needed for it, or NULL */
};

/* In the order in which the reports are printed, which scripts depend on. */
extern const struct report_table {
	const struct report *items;
	size_t length;
} report_table;

/* These return NULL if there is none. */
const struct report *report_format_named(const char *name);
const struct report *report_format_for(const char *name, unsigned asked); /* with these reports */
const char *report_format_of_file(const char *path);

/* With commas; for the caller to free. */
char *report_format_names(void);

#endif
