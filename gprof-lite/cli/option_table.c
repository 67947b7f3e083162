/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/option_table.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <strings.h>

#include "cli/report_table.h"

/* The parameters of every function that applies an option. */
#define APPLY(function)                                                                            \
	static struct error *function(struct options *options,                                     \
				      __attribute__((unused))                                      \
				      const struct option_definition *option,                      \
				      __attribute__((unused)) const char *argument)

#define MEMBER(type) (*(type *)((char *)options + option->member))

APPLY(set_switch)
{
	MEMBER(bool) = true;
	return NULL;
}

APPLY(set_text)
{
	MEMBER(const char *) = argument;
	options->reports |= option->report;
	return NULL;
}

static bool parse_number(const char *text, int base, uint64_t *number)
{
	char *end;

	errno = 0;
	*number = strtoull(text, &end, base);
	return isxdigit((unsigned char)*text) && !*end && !errno;
}

APPLY(set_number)
{
	uint64_t number = option->most;

	if (argument && (!parse_number(argument, 10, &number) || number < option->least ||
			 number > option->most))
		return error_advise(error_new(NULL, "--%s cannot be '%s'", option->name, argument),
				    "Give a whole number from %" PRIu64 " to %" PRIu64 ".",
				    option->least, option->most);
	MEMBER(uint64_t) = number;
	return NULL;
}

static void add_selector(struct options *options, const struct option_definition *option,
			 enum selector selector, const char *argument)
{
	if (selector)
		ARRAY_PUSH(options->selectors) = (struct used_selector){
			selector, option->letter, option->name,
			argument ? strings_keep(&options->typed, argument) : NULL
		};
}

struct error *option_apply(struct options *options, const struct option_definition *option,
			   const char *argument)
{
	add_selector(options, option, option->selector, argument);
	return option->apply(options, option, argument);
}

/* A symspec of -A or -C has none, because it belongs to the report that its option turns on. */
static enum selector selector_of_topics(unsigned topics)
{
	if (topics & TOPIC_WEIGHTS)
		return BY_WEIGHTS;
	if (topics & TOPIC_ENTRIES)
		return BY_ENTRIES;
	if (topics & TOPIC_CALLS)
		return BY_CALLS;
	return topics & TOPIC_SAMPLES ? BY_SAMPLES : 0;
}

APPLY(add_filter)
{
	/* Of the options for reports, only the call graph's take FROM/TO. */
	bool may_name_calls = option->report == REPORT_GRAPH || option->topics == TOPIC_CALLS;

	add_selector(options, option,
		     may_name_calls && symspec_find_slash(argument) ?
			     BY_CALLS :
			     selector_of_topics(option->topics),
		     argument);
	ARRAY_PUSH(options->selection.symspecs) = (struct symspec_option){
		option->letter, argument, option->topics, option->verdict, may_name_calls
	};
	return NULL;
}

APPLY(choose_report)
{
	options->mentioned_reports |= option->report;
	if (argument || option->verdict != VERDICT_EXCLUDED)
		options->reports |= option->report;
	else
		options->reports &= ~option->report;
	return argument && *argument ? add_filter(options, option, argument) : NULL;
}

APPLY(set_demangling)
{
	options->demangles = option->argument;
	if (argument)
		options->demangling_style = argument;
	return NULL;
}

APPLY(set_names)
{
	options->has_short_names = !strcasecmp(argument, "short");
	options->has_full_names = !strcasecmp(argument, "full");
	if (options->has_short_names || options->has_full_names)
		return NULL;
	return error_advise(error_new(NULL, "--names cannot be '%s'", argument),
			    "Give short or full.");
}

APPLY(add_source_directories)
{
	char *earlier = options->source_directories;

	options->source_directories = reconcat(earlier, earlier ? earlier : "", ":", argument,
					       NULL);
	return NULL;
}

APPLY(add_debug_directory)
{
	ARRAY_PUSH(options->load.debug_directories) = argument;
	return NULL;
}

/* A list with commas, as gmon-run takes.  The arguments are the options' own copies. */
APPLY(add_names)
{
	for (char *rest = (char *)(uintptr_t)argument; rest;)
		ARRAY_PUSH(MEMBER(struct string_list)) = text_take_field(&rest, ',');
	return NULL;
}

APPLY(set_own_code)
{
	options->selection.is_own_code = true;
	return argument ? add_names(options, option, argument) : NULL;
}

APPLY(add_pattern)
{
	ARRAY_PUSH(MEMBER(struct string_list)) = argument;
	options->reports |= option->report;
	return NULL;
}

APPLY(set_load_address)
{
	options->load.has_load_address = true;
	if (parse_number(argument, 16, &options->load.load_address))
		return NULL;
	return error_advise(error_new(NULL, "--load-address cannot be '%s'", argument),
			    "Give a hexadecimal address, such as 0x555555554000.");
}

APPLY(set_profile_format)
{
	static const char *const names[] = {
		[CLASSIC_ANY] = "auto",	    [CLASSIC_TAGGED] = "magic", [CLASSIC_ANY_BSD] = "bsd",
		[CLASSIC_BSD44] = "4.4bsd", [CLASSIC_MON] = "prof",
	};

	for (size_t i = 0; i < ARRAY_SIZE(names) && *argument; i++)
		if (names[i] && !strncasecmp(names[i], argument, strlen(argument))) {
			options->load.format = (enum classic_format)i;
			return NULL;
		}
	return error_advise(error_new(NULL, "unknown file format '%s'", argument),
			    "The formats are auto, magic, bsd, 4.4bsd and prof.");
}

APPLY(set_output_format)
{
	AUTO(pointer) char *names = report_format_names();

	options->format = argument;
	return report_format_named(argument) ?
		       NULL :
		       error_advise(error_new(NULL, "unknown report format '%s'", argument),
				    "The formats are %s.", names);
}

static const char *const page_views[] = { "statistics", "flame",   "graph",  "timeline",
					  "nesting",	"density", "source", "comparison" };

char *option_view_names(void)
{
	char *names = xstrdup(*page_views);

	for (size_t i = 1; i < ARRAY_SIZE(page_views); i++)
		names = reconcat(names, names, ", ", page_views[i], NULL);
	return names;
}

APPLY(set_first_view)
{
	AUTO(pointer) char *names = option_view_names();

	for (size_t i = 0; i < ARRAY_SIZE(page_views); i++)
		if (!strcasecmp(page_views[i], argument)) {
			options->style.first_view = page_views[i];
			return NULL;
		}
	return error_advise(error_new(NULL, "unknown view '%s'", argument), "The views are %s.",
			    names);
}

APPLY(set_time)
{
	static const struct {
		const char *name;
		double ns;
	} units[] = { { "", 1e9 },   { "s", 1e9 },  { "ms", 1e6 },
		      { "us", 1e3 }, { "µs", 1e3 }, { "ns", 1 } };
	char *end;
	double number = strtod(argument, &end);

	for (size_t i = 0; i < ARRAY_SIZE(units) && end > argument; i++)
		if (!strcasecmp(end + (*end == ' '), units[i].name) &&
		    isfinite(number * units[i].ns)) {
			MEMBER(double) = number * units[i].ns;
			return NULL;
		}
	return error_advise(
		error_new(NULL, "--%s cannot be '%s'", option->name, argument),
		"Give a time since the start of the run, as in 1.5 (seconds), 20ms or 300us, or before its end, as in -10s.");
}

APPLY(set_limit)
{
	char *end;

	options->has_limit = true;
	options->limit_percent = strtod(argument, &end);
	if (end > argument && !end[*end == '%'] && options->limit_percent >= 0 &&
	    isfinite(options->limit_percent))
		return NULL;
	return error_advise(error_new(NULL, "--fail-above cannot be '%s'", argument),
			    "Give a percentage, as in 5 or 0.5.");
}

APPLY(set_fail_on)
{
	options->fails_on_calls = !strcasecmp(argument, "calls");
	if (options->fails_on_calls || !strcasecmp(argument, "time"))
		return NULL;
	return error_advise(error_new(NULL, "--fail-on cannot be '%s'", argument),
			    "Give time or calls.");
}

#define TIME(name) .apply = set_time, .member = offsetof(struct options, name)
#define SWITCH(name) .apply = set_switch, .member = offsetof(struct options, name)
#define TEXT(name) .apply = set_text, .member = offsetof(struct options, name)
#define NAMES(name) .apply = add_names, .member = offsetof(struct options, name)
#define PATTERN(name) .apply = add_pattern, .member = offsetof(struct options, name)
#define NUMBER(name, from, to)                                                                     \
	.apply = set_number, .member = offsetof(struct options, name), .least = (from), .most = (to)
#define REPORT(kind) .apply = choose_report, .report = REPORT_##kind
#define FILTER .apply = add_filter
#define INCLUDES(those) .topics = (those), .verdict = VERDICT_INCLUDED
#define EXCLUDES(those) .topics = (those), .verdict = VERDICT_EXCLUDED
#define CUTS(those) .topics = (those), .verdict = VERDICT_EXCLUDED_WITH_DESCENDANTS

static const struct option_definition definitions[] = {
	{ 'p', "flat-profile", "[SPEC]", "flat profile; with SPEC, only those samples",
	  REPORT(FLAT), INCLUDES(TOPIC_SAMPLES),
	  .heading = "Reports (by default, the flat profile and the call graph)" },
	{ 'P', "no-flat-profile", "[SPEC]", NULL, REPORT(FLAT), EXCLUDES(TOPIC_SAMPLES) },
	{ 'q', "graph", "[SPEC]", "call graph; with SPEC, from there down", REPORT(GRAPH),
	  INCLUDES(TOPIC_ENTRIES) },
	{ 'Q', "no-graph", "[SPEC]", NULL, REPORT(GRAPH), EXCLUDES(TOPIC_ENTRIES) },
	{ 'B', NULL, NULL, NULL, REPORT(GRAPH) },
	{ 'A', "annotated-source", "[SPEC]", "source listing, with times and counts",
	  REPORT(SOURCE), INCLUDES(TOPIC_LISTING) },
	{ 'J', "no-annotated-source", "[SPEC]", NULL, REPORT(SOURCE), EXCLUDES(TOPIC_LISTING) },
	{ 'C', "exec-counts", "[SPEC]", NULL, REPORT(COUNTS), INCLUDES(TOPIC_COUNTS) },
	{ 'Z', "no-exec-counts", "[SPEC]", NULL, REPORT(COUNTS), EXCLUDES(TOPIC_COUNTS) },
	{ 0, "modules", NULL, "time and calls of the program and each library", REPORT(MODULES),
	  .is_new = true },
	{ 0, "threads", NULL, "time and calls of each thread", REPORT(THREADS), .is_new = true },
	{ 'i', "file-info", NULL, NULL, REPORT(FILE_INFO) },
	{ 's', "sum", NULL, "write the sum of the profiles to gmon.sum", REPORT(SUM) },
	{ 'r', "function-ordering", NULL, NULL, REPORT(FUNCTION_ORDER) },
	{ 'R', "file-ordering", "MAP", NULL, TEXT(load.file_map), .report = REPORT_FILE_ORDER },

	{ 'l', "line", NULL, "rows and callers by source line", SWITCH(selection.by_line),
	  .selector = BY_LINE },
	{ 0, "inlines", NULL, "give inlined functions rows and frames",
	  SWITCH(selection.by_inlining), .selector = BY_INLINING, .is_new = true },
	{ 0, "no-inlines", NULL, NULL, SWITCH(without_inlines), .is_new = true },
	{ 0, "own-code", "[PATTERNS]", "charge library code to your line that called it",
	  .apply = set_own_code, .member = offsetof(struct options, selection.own_code),
	  .selector = BY_OWN_CODE, .is_new = true },
	{ 'a', "no-static", NULL, NULL, SWITCH(load.symbol_rules.without_static) },
	{ 'D', "ignore-non-functions", NULL, NULL, SWITCH(load.symbol_rules.functions_only) },
	{ 'c', "static-call-graph", NULL, NULL, SWITCH(with_static_calls),
	  .selector = WITH_UNUSED },
	{ 'k', NULL, "FROM/TO", NULL, FILTER, EXCLUDES(TOPIC_CALLS) },
	{ 'n', "time", "SPEC", NULL, FILTER, INCLUDES(TOPIC_WEIGHTS) },
	{ 'N', "no-time", "SPEC", NULL, FILTER, EXCLUDES(TOPIC_WEIGHTS) },
	{ 'e', NULL, "SPEC", NULL, FILTER, CUTS(TOPIC_ENTRIES) },
	{ 'E', NULL, "SPEC", NULL, FILTER, CUTS(TOPIC_ENTRIES | TOPIC_WEIGHTS) },
	{ 'f', NULL, "SPEC", NULL, FILTER, INCLUDES(TOPIC_ENTRIES) },
	{ 'F', NULL, "SPEC", NULL, FILTER, INCLUDES(TOPIC_ENTRIES | TOPIC_WEIGHTS) },

	{ 0, "thread", "IDS|NAMES", "only these threads", NAMES(selection.threads),
	  .selector = BY_THREAD, .is_new = true,
	  .heading = "Threads and libraries (a NAME may have * and ?)" },
	{ 0, "per-thread", NULL, "reports for each thread on its own", SWITCH(per_thread),
	  .selector = BY_EACH_THREAD, .is_new = true },
	{ 0, "module", "NAMES", "show only the functions of these modules",
	  NAMES(selection.included_modules), .selector = BY_MODULE, .is_new = true },
	{ 0, "exclude-module", "NAMES", "hide the functions of these modules",
	  NAMES(selection.excluded_modules), .selector = BY_MODULE, .is_new = true },
	{ 0, "sysroot", "DIR", "where to look for libraries first", TEXT(load.sysroot),
	  .is_new = true },

	{ 0, "function", "SPEC", "only calls of SPEC, and what they call", PATTERN(roots),
	  .selector = BY_STACK, .is_new = true,
	  .heading = "Stacks and time (sampled tables then have no counts of calls)" },
	{ 0, "depth", "N", "only N calls deep", NUMBER(depth, 1, UINT32_MAX), .selector = BY_STACK,
	  .is_new = true },
	{ 0, "since", "TIME", "from TIME, as in 20ms; -10s is from the end",
	  TIME(selection.range.since_ns), .selector = BY_TIME, .is_new = true },
	{ 0, "until", "TIME", "up to TIME", TIME(selection.range.until_ns), .selector = BY_TIME,
	  .is_new = true },
	{ 0, "no-fold", NULL, "in the nesting, list repeated calls one by one",
	  SWITCH(style.lists_repeats), .selector = WITH_REPEATS, .is_new = true },

	{ 0, "diff", NULL, "compare two profiles", REPORT(DIFF), .is_new = true,
	  .heading = "Comparison, of [EXECUTABLE] OLD_PROFILE [NEW_EXECUTABLE] NEW_PROFILE" },
	{ 0, "fail-above", "PERCENT", "status 2 if it grew by that share of the total",
	  .apply = set_limit, .is_new = true },
	{ 0, "fail-on", "time|calls", "in what; the default is time", .apply = set_fail_on,
	  .is_new = true },

	{ 'b', "brief", NULL, "leave out the explanations", SWITCH(style.brief),
	  .heading = "Output" },
	{ 0, "top", "N", "only the first N rows and entries", NUMBER(style.top, 1, UINT32_MAX),
	  .is_new = true },
	{ 0, "names", "short|full", "short: only what tells C++ names apart", .apply = set_names,
	  .is_new = true },
	{ 'z', "display-unused-functions", NULL, NULL, SWITCH(with_unused),
	  .selector = WITH_UNUSED },
	{ 0, "format", "FORMAT", "one of the formats below", .apply = set_output_format,
	  .is_new = true },
	{ 'o', "output", "FILE", "write to FILE, whose name may imply a format", TEXT(output_path),
	  .is_new = true },
	{ 0, "view", "VIEW", "the view that an HTML report opens with", .apply = set_first_view,
	  .is_new = true },
	{ 'T', "traditional", NULL, NULL, SWITCH(style.traditional) },
	{ 'w', "width", "N", NULL, NUMBER(style.index_width, 0, 100000) },
	{ 'L', "print-path", NULL, NULL, SWITCH(style.whole_paths) },
	{ 0, "inline-file-names", NULL, NULL, SWITCH(shows_positions) },
	{ 0, "demangle", "[STYLE]", NULL, .apply = set_demangling },
	{ 0, "no-demangle", NULL, NULL, .apply = set_demangling },

	{ 'I', "directory-path", "DIRS", "where to look for sources; also GPROF_PATH",
	  .apply = add_source_directories, .heading = "Input" },
	{ 0, "gcov", "FILE", "list lines' counts, from gcov --json-format",
	  PATTERN(load.gcov_files), .report = REPORT_SOURCE, .is_new = true },
	{ 'y', "separate-files", NULL, NULL, SWITCH(separate_files) },
	{ 'x', "all-lines", NULL, NULL, SWITCH(repeats_counts) },
	{ 't', "table-length", "N", NULL, NUMBER(style.top_lines, 0, UINT32_MAX) },
	{ 'm', "min-count", "N", NULL, NUMBER(style.least_count, 0, UINT64_MAX) },

	{ 'O', "file-format", "KIND", NULL, .apply = set_profile_format },
	{ 'S', "external-symbol-table", "FILE", NULL, TEXT(load.symbol_table) },
	{ 0, "debug-dir", "DIR", "where to look for a separate debug file",
	  .apply = add_debug_directory, .is_new = true },
	{ 0, "load-address", "HEX", "where the executable was when it ran",
	  .apply = set_load_address, .is_new = true },
	{ 0, "force", NULL, "read a profile that seems to be another's", SWITCH(load.force),
	  .is_new = true },

	{ 'd', "debug", "[N]", NULL, NUMBER(style.debug_bits, 0, UINT32_MAX) },
	{ 'h', "help", NULL, NULL, SWITCH(help) },
	{ 0, "verbose", NULL, NULL, SWITCH(is_verbose), .is_new = true },
	{ 'v', "version", NULL, NULL, SWITCH(version) },
};

const struct option_table option_table = { definitions, ARRAY_SIZE(definitions) };
