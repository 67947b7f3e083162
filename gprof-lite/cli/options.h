/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the command line asks for. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "load/settings.h"
#include "output/output.h"
#include "query/selection.h"

/* The reports that have an option of their own.  All others are named by --format. */
enum report_option {
	REPORT_FLAT = 1 << 0,
	REPORT_GRAPH = 1 << 1,
	REPORT_COUNTS = 1 << 2,
	REPORT_SOURCE = 1 << 3,
	REPORT_FUNCTION_ORDER = 1 << 4,
	REPORT_FILE_ORDER = 1 << 5,
	REPORT_FILE_INFO = 1 << 6,
	REPORT_SUM = 1 << 7,
	REPORT_MODULES = 1 << 8,
	REPORT_THREADS = 1 << 9,
	REPORT_DIFF = 1 << 10,
	/* These two are never in struct options: they follow from -y and -d. */
	REPORT_SOURCE_FILES = 1 << 11,
	REPORT_DEBUG = 1 << 12,
};

/* The ways of selecting what a report shows.  Each row of the table of reports lists its own. */
enum selector {
	BY_THREAD = 1 << 0, /* --thread */
	BY_EACH_THREAD = 1 << 1, /* --per-thread */
	BY_MODULE = 1 << 2, /* --module, --exclude-module */
	BY_TIME = 1 << 3, /* --since, --until */
	BY_STACK = 1 << 4, /* --function, --depth */
	BY_LINE = 1 << 5, /* -l */
	BY_INLINING = 1 << 6, /* --inlines */
	BY_SAMPLES = 1 << 7, /* -pSPEC, -PSPEC */
	BY_CALLS = 1 << 8, /* -k, and -q or -Q with FROM/TO */
	BY_ENTRIES = 1 << 9, /* -qSPEC, -QSPEC, -e, -f */
	BY_WEIGHTS = 1 << 10, /* -n, -N, -E, -F */
	WITH_UNUSED = 1 << 11, /* -z, -c */
	BY_OWN_CODE = 1 << 12, /* --own-code */
	WITH_REPEATS = 1 << 13, /* --no-fold */
};

/* An option that selects, as the command line has it. */
struct used_selector {
	enum selector selector;
	char letter; /* or 0 */
	const char *name; /* the long one, or NULL */
	const char *argument; /* as it was typed, or NULL */
};

struct options {
	bool help, version, is_verbose;
	struct load_settings load;

	/* Analysis. */
	enum measure_id measure;
	struct selection_settings selection; /* a job adds what its reports need */
	bool with_static_calls, with_unused;
	bool per_thread;
	bool without_inlines; /* even in a format that usually has them */
	struct string_list roots; /* from --function */
	uint64_t depth; /* from --depth, or UINT32_MAX */
	ARRAY(struct used_selector) selectors;

	/* Comparison. */
	bool has_limit, fails_on_calls;
	double limit_percent;

	/* Output. */
	unsigned reports; /* those that are turned on, as enum report_option */
	unsigned mentioned_reports; /* those that are turned on or off */
	const char *format; /* the name of a row in the table of reports, or NULL */
	const char *output_path; /* or NULL for standard output */
	const char *sum_path;
	char *source_directories; /* with colons between them, or NULL */
	bool demangles, has_short_names, has_full_names; /* the last two as --names says */
	const char *demangling_style;
	bool shows_positions, separate_files, repeats_counts;
	struct style style;

	char *const *operands; /* the end of the arguments */
	struct strings
		typed; /* whole copies of the arguments that are split, and paths made from any */
	char **arguments; /* with @file expanded; the strings above point into it */
};

void options_fini(struct options *options);

/* Whether any of these ways of selecting is used. */
bool options_select(const struct options *options, unsigned selectors);

#endif
