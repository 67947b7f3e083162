/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "cli/formats.h"

#include <fnmatch.h>
#include <strings.h>

static const struct format formats[] = {
	{ .name = "text" },
	{ .name = "prof", .is_prof = true },
	{ "stats", .write_view = call_stats_write, .view = VIEW_STATS },
	{ "nesting", .write_view = nesting_write, .view = VIEW_NESTING },
	{ "tree", .write_view = context_tree_write, .view = VIEW_TREE },
	{ "stacks", .write_view = last_states_write, .view = VIEW_STACKS },
	{ "html", { "*.html", "*.htm" }, .write_view = html_write, .view = VIEW_PAGE },
	{ "chrome", { "*.trace.json" }, .write_view = chrome_write, .view = VIEW_TIME_LINE },
	{ "folded", { "*.folded" }, .write_view = folded_write, .view = VIEW_SAMPLES },
#if HAVE_ZLIB
	{ "pprof", { "*.pprof", "*.pb.gz" }, .write_view = pprof_write, .view = VIEW_SAMPLES },
#else
	{ "pprof", { "*.pprof", "*.pb.gz" }, .lacks = "zlib1g-dev" },
#endif
	{ "json", { "*.json" }, .write_graph = json_write },
	{ "csv", { "*.csv" }, .write_graph = csv_write, .takes_lines = true },
	{ "callgrind",
	  { "callgrind.*", "*.callgrind" },
	  .write_graph = callgrind_write,
	  .needs_lines = true },
	{ "dot", { "*.dot", "*.gv" }, .write_graph = dot_write },
	{ "svg", { "*.svg" }, .write_graph = svg_write },
};

static const struct {
	const struct format *items;
	size_t length;
} format_table = { formats, ARRAY_SIZE(formats) };

const struct format *format_named(const char *name)
{
	FOR_EACH (format, format_table)
		if (!strcasecmp(format->name, name))
			return format;
	return NULL;
}

const struct format *format_of_file(const char *path)
{
	FOR_EACH (format, format_table)
		for (const char *const *pattern = format->files; *pattern; pattern++)
			if (!fnmatch(*pattern, lbasename(path), FNM_CASEFOLD))
				return format;
	return NULL;
}

char *format_names(void)
{
	char *names = xstrdup(formats->name);

	for (size_t i = 1; i < ARRAY_SIZE(formats); i++)
		names = reconcat(names, names, ", ", formats[i].name, NULL);
	return names;
}
