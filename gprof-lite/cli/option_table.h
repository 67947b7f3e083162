/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Each option, described once for the parser and for --help, which Bash completion reads. */
#ifndef CLI_OPTION_TABLE_H
#define CLI_OPTION_TABLE_H

#include "cli/options.h"

struct option_definition {
	char letter; /* or 0 */
	const char *name; /* or NULL */
	const char *argument; /* as in the help: in brackets if optional; or NULL */
	const char *help; /* or NULL for one that the help only names */
	struct error *(*apply)(struct options *options, const struct option_definition *option,
			       const char *argument);

	/* What apply is to set. */
	size_t member;
	enum report_option report;
	enum selector selector;
	unsigned topics;
	enum verdict verdict;
	uint64_t least, most;

	bool is_new; /* GNU gprof lacks it */
	const char *heading; /* in the help, before this option */
};

extern const struct option_table {
	const struct option_definition *items;
	size_t length;
} option_table;

static inline bool option_is_optional(const struct option_definition *option)
{
	return option->argument && *option->argument == '[';
}

/* The argument is NULL if there is none. */
struct error *option_apply(struct options *options, const struct option_definition *option,
			   const char *argument);

/* What --view takes, with commas; for the caller to free. */
char *option_view_names(void);

#endif
