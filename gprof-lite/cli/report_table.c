/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/report_table.h"

#include <fnmatch.h>
#include <strings.h>

#include "cli/files.h"
#include "output/export/exports.h"
#include "output/html/html.h"
#include "output/text/text.h"

/* The sets of selectors that several reports take. */
enum {
	ANY_SELECTOR = 2 * WITH_REPEATS - 1,
	/* These are the options of GNU gprof, and those that the first release took beside them. */
	CLASSIC = ANY_SELECTOR & ~(BY_TIME | BY_STACK | BY_OWN_CODE | WITH_REPEATS),
	SYMSPECS = BY_SAMPLES | BY_CALLS | BY_ENTRIES | BY_WEIGHTS,
	FINER = BY_LINE | BY_INLINING,
	OF_COUNTS = BY_THREAD | BY_MODULE | BY_CALLS,
	OF_SAMPLES = OF_COUNTS | BY_SAMPLES | BY_TIME | BY_STACK | BY_OWN_CODE,
	OF_GRAPH = OF_SAMPLES | BY_WEIGHTS | WITH_UNUSED,
	OF_COMPARISON = OF_SAMPLES | FINER | WITH_UNUSED,
	OF_LINK_ORDER = BY_THREAD | BY_EACH_THREAD | BY_SAMPLES | BY_CALLS | WITH_UNUSED,
	OF_TRACE = BY_THREAD | BY_MODULE | BY_TIME | BY_STACK | BY_OWN_CODE,
	/* An inlined call leaves no events. */
	NOT_IN_TRACE = BY_INLINING | WITH_REPEATS,
};

/* The sets of needs that several reports have. */
enum {
	TABLE = NEED_GRAPH | NEED_TABLE_NAMES,
	EXPORT = NEED_POSITIONS | NEED_USUAL_UNIT,
	GRAPH_EXPORT = EXPORT | NEED_GRAPH | NEED_INLINED_FRAMES | NEED_LINE_TOTALS,
	COMPARISON = NEED_GRAPH | NEED_ALL_ROWS,
	BY_INSTRUCTION = NEED_BY_LINE | NEED_INLINES,
};

/* clang-format off */
static const struct report reports[] = {
	{ "-s", NEED_BY_LINE, analyse_sum, sum_write, .option = REPORT_SUM,
	  .takes = BY_CALLS | BY_LINE, .ignores = CLASSIC & ~(BY_THREAD | BY_EACH_THREAD) },
	{ "-y", NEED_LINE_COSTS, analyse_source_files, source_files_write,
	  .option = REPORT_SOURCE_FILES, .takes = OF_SAMPLES | BY_LINE | WITH_UNUSED,
	  .ignores = CLASSIC & ~BY_EACH_THREAD },
	{ "-d", 0, analyse_addresses, debug_write, .option = REPORT_DEBUG,
	  .ignores = ANY_SELECTOR },
	{ "-i", 0, analyse_files, file_info_write, .option = REPORT_FILE_INFO,
	  .ignores = CLASSIC },
	{ "--threads", NEED_COSTS | NEED_THREADS, analyse_threads, threads_write,
	  .option = REPORT_THREADS, .takes = BY_THREAD | BY_TIME | BY_STACK,
	  .ignores = CLASSIC | BY_OWN_CODE },
	{ "--modules", NEED_COSTS, analyse_modules, modules_write, .option = REPORT_MODULES,
	  .takes = OF_SAMPLES | BY_EACH_THREAD, .ignores = CLASSIC },
	{ "-p", TABLE, analyse_graph, flat_write, .option = REPORT_FLAT,
	  .takes = OF_GRAPH | BY_EACH_THREAD | FINER, .ignores = CLASSIC },
	{ "-q", TABLE | NEED_CALLERS, analyse_graph, call_graph_write, .option = REPORT_GRAPH,
	  .takes = OF_GRAPH | BY_EACH_THREAD | BY_LINE | BY_ENTRIES, .ignores = CLASSIC },
	/* The index is a row of its own, because -T puts the flat profile before it. */
	{ "-q", TABLE, analyse_graph, index_write, .option = REPORT_GRAPH,
	  .takes = BY_EACH_THREAD, .ignores = ANY_SELECTOR },
	{ "-C", NEED_LINE_COSTS, analyse_counts, counts_write, .option = REPORT_COUNTS,
	  .takes = OF_COUNTS | BY_EACH_THREAD | BY_LINE | BY_OWN_CODE | WITH_UNUSED,
	  .ignores = CLASSIC },
	{ "-A", NEED_LINE_COSTS, analyse_source, annotation_write, .option = REPORT_SOURCE,
	  .takes = OF_SAMPLES | BY_EACH_THREAD | BY_LINE | WITH_UNUSED, .ignores = CLASSIC },
	{ "-r", NEED_COSTS, analyse_function_order, link_order_write,
	  .option = REPORT_FUNCTION_ORDER,
	  .takes = OF_LINK_ORDER, .ignores = CLASSIC },
	{ "-R", NEED_COSTS, analyse_file_order, link_order_write, .option = REPORT_FILE_ORDER,
	  .takes = OF_LINK_ORDER, .ignores = CLASSIC },
	{ "--diff", COMPARISON, analyse_comparison, comparison_write,
	  .option = REPORT_DIFF, .replaces = REPORT_FLAT,
	  .takes = OF_COMPARISON, .ignores = SYMSPECS },

	/* This format is no report of its own: it leaves the choice to the options above. */
	{ .name = "text" },
	{ "summary", NEED_GRAPH | NEED_OWN_CODE | NEED_ALL_ROWS | NEED_RUN_TIMES,
	  analyse_summary, summary_write, .replaces = REPORT_FLAT, .takes = OF_SAMPLES | FINER },
	{ "prof", TABLE, analyse_graph, prof_write, .replaces = REPORT_FLAT, .allows = REPORT_SUM,
	  .takes = OF_SAMPLES | BY_EACH_THREAD | FINER | WITH_UNUSED, .ignores = CLASSIC },
	{ "stats", NEED_TRACE, analyse_call_stats, call_stats_write,
	  .takes = OF_TRACE | BY_EACH_THREAD, .ignores = NOT_IN_TRACE },
	{ "nesting", NEED_TRACE, analyse_events, nesting_write,
	  .takes = OF_TRACE | BY_EACH_THREAD | WITH_REPEATS, .ignores = NOT_IN_TRACE },
	{ "tree", NEED_TRACE_OR_STACKS | NEED_INLINED_FRAMES, analyse_tree, context_tree_write,
	  .replaces = REPORT_FLAT,
	  .takes = OF_SAMPLES | FINER | BY_EACH_THREAD, .ignores = WITH_REPEATS },
	{ "stacks", NEED_TRACE, analyse_events, last_states_write,
	  .takes = OF_TRACE | BY_EACH_THREAD, .ignores = NOT_IN_TRACE },
	{ "html", NEED_FUNCTIONS | NEED_MOMENTS | NEED_ALL_ROWS | NEED_USUAL_UNIT | NEED_INLINED_FRAMES,
	  analyse_page, html_write,
	  .files = { "*.html", "*.htm" }, .replaces = REPORT_FLAT | REPORT_SOURCE | REPORT_DIFF,
	  .takes = OF_SAMPLES | FINER },
	{ "chrome", NEED_TRACE, analyse_timeline, chrome_write,
	  .files = { "*.trace.json" }, .takes = OF_TRACE, .ignores = NOT_IN_TRACE },
	{ "folded", NEED_WHOLE_STACKS | EXPORT | NEED_INLINED_FRAMES, analyse_tree, folded_write,
	  .files = { "*.folded" }, .replaces = REPORT_FLAT,
	  .takes = OF_SAMPLES | FINER, .ignores = WITH_REPEATS, .ignores_top = true },
#if HAVE_ZLIB
	{ "pprof", NEED_WHOLE_STACKS | EXPORT | BY_INSTRUCTION, analyse_stack_export, pprof_write,
	  .files = { "*.pprof", "*.pb.gz" }, .replaces = REPORT_FLAT,
	  .takes = OF_SAMPLES | FINER, .ignores = WITH_REPEATS, .ignores_top = true },
#else
	{ "pprof", .files = { "*.pprof", "*.pb.gz" }, .lacks = "zlib1g-dev" },
#endif
	{ "json", GRAPH_EXPORT, analyse_graph_export, json_write, .files = { "*.json" },
	  .replaces = REPORT_FLAT | REPORT_GRAPH,
	  .takes = OF_GRAPH | FINER, .ignores = BY_ENTRIES, .ignores_top = true },
	{ "csv", NEED_GRAPH | EXPORT, analyse_graph_export, csv_write, .files = { "*.csv" },
	  .replaces = REPORT_FLAT | REPORT_GRAPH,
	  .takes = OF_GRAPH | FINER, .ignores = BY_ENTRIES },
	{ "json", COMPARISON | NEED_USUAL_UNIT, analyse_comparison, comparison_json_write,
	  .files = { "*.json" }, .only_for = REPORT_DIFF, .replaces = REPORT_FLAT | REPORT_DIFF,
	  .takes = OF_COMPARISON, .ignores = SYMSPECS, .ignores_top = true },
	{ "csv", COMPARISON | NEED_USUAL_UNIT, analyse_comparison, comparison_csv_write,
	  .files = { "*.csv" }, .only_for = REPORT_DIFF, .replaces = REPORT_FLAT | REPORT_DIFF,
	  .takes = OF_COMPARISON, .ignores = SYMSPECS },
	{ "callgrind", NEED_GRAPH | EXPORT | BY_INSTRUCTION, analyse_graph_export, callgrind_write,
	  .files = { "callgrind.*", "*.callgrind" }, .replaces = REPORT_FLAT | REPORT_GRAPH,
	  .takes = OF_GRAPH | FINER, .ignores = BY_ENTRIES },
	{ "dot", GRAPH_EXPORT, analyse_picture, dot_write, .files = { "*.dot", "*.gv" },
	  .replaces = REPORT_FLAT | REPORT_GRAPH, .takes = OF_GRAPH | FINER | BY_ENTRIES },
	{ "svg", GRAPH_EXPORT, analyse_picture, svg_write, .files = { "*.svg" },
	  .replaces = REPORT_FLAT | REPORT_GRAPH, .takes = OF_GRAPH | FINER | BY_ENTRIES },
};
/* clang-format on */

const struct report_table report_table = { reports, ARRAY_SIZE(reports) };

const struct report *report_format_for(const char *name, unsigned asked)
{
	const struct report *found = NULL;

	FOR_EACH (report, report_table)
		if (!report->option && !(report->only_for & ~asked) &&
		    !strcasecmp(report->name, name))
			found = report;
	return found;
}

const struct report *report_format_named(const char *name)
{
	return report_format_for(name, 0);
}

const char *report_format_of_file(const char *path)
{
	FOR_EACH (report, report_table)
		for (const char *const *pattern = report->files; *pattern; pattern++)
			if (!fnmatch(*pattern, lbasename(path), FNM_CASEFOLD))
				return report->name;
	return NULL;
}

char *report_format_names(void)
{
	char *names = NULL;

	FOR_EACH (report, report_table)
		if (!report->option && !report->only_for)
			names = reconcat(names, names ? names : "", names ? ", " : "", report->name,
					 NULL);
	return names;
}
