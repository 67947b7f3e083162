/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The command line.  Parsing fills the struct and does nothing else. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/formats.h"
#include "model/choices.h"

enum report {
	REPORT_FLAT = 1 << 0,
	REPORT_GRAPH = 1 << 1,
	REPORT_COUNTS = 1 << 2,
	REPORT_LISTING = 1 << 3,
	REPORT_FUNCTION_ORDER = 1 << 4,
	REPORT_FILE_ORDER = 1 << 5,
	REPORT_FILE_INFO = 1 << 6,
	REPORT_SUM = 1 << 7,
	REPORT_MODULES = 1 << 8,
	REPORT_THREADS = 1 << 9,
	REPORT_VIEW = 1 << 10,
	REPORT_EXPORT = 1 << 11,
};

struct options {
	bool help, version;
	const char *executable;
	ARRAY(const char *) profiles; /* empty if none is named */

	/* Reading. */
	enum profile_format profile_format;
	bool force;
	bool has_load_address;
	uint64_t load_address;
	const char *symbol_table;
	struct symbol_rules symbol_rules;
	struct directories debug_directories;
	const char *sysroot;
	struct patterns gcov_files;

	/* Analysis. */
	bool by_line, by_inlining;
	bool with_static_calls, with_unused;
	struct filters filters;
	struct patterns threads, included_modules, excluded_modules;
	bool per_thread;
	struct view_settings view;

	/* Comparison. */
	bool compares, has_limit, fails_on_calls;
	double limit_percent;

	/* Output. */
	unsigned reports, mentioned_reports;
	const struct format *format; /* NULL for the usual text */
	const char *output_path;
	const char *file_map;
	char *source_directories; /* with colons between them, or NULL */
	bool demangles;
	const char *demangling_style;
	bool shows_positions, separate_files, repeats_counts;
	uint64_t top, debug_bits;
	struct text_style style;

	char **arguments; /* with @file expanded; the strings above point into it */
};

/* The options are all zero, and are the caller's to finish whatever the result. */
struct error *options_parse(struct options *options, int argc, char **argv);
void options_fini(struct options *options);

static inline bool options_want_prof(const struct options *options)
{
	return options->format && options->format->is_prof;
}

static inline bool options_want_page(const struct options *options)
{
	return options->view.view == VIEW_PAGE;
}

void options_write_help(struct printer *out);

#endif
