/* SPDX-License-Identifier: GPL-3.0-or-later */
/* --format=html: the page around its data, and the figures of the whole profile. */
#include "output/html.h"

static const char *kind_of(const struct symtab *symtab, const struct view_function *function)
{
	if (function->is_hidden)
		return "hidden";
	if (function->module == NO_MODULE)
		return function->is_libc ? "library" : "other";
	return !function->module || symtab->modules.items[function->module].has_calls ? "own" :
											"library";
}

static struct node node_or_nothing(const struct view_function *function)
{
	return function->node ? *function->node : (struct node){ 0 };
}

static void write_functions(struct json_writer *json, const struct view_functions *functions,
			    struct listing_finder *files)
{
	const struct symtab *symtab = functions->graph->tally->locator->symtab;

	JSON_COLUMN(json, "modules", text, module, symtab->modules, module->name);
	json_open(json, "functions", '{');
	JSON_COLUMN(json, "name", text, each, *functions, each->is_hidden ? "" : each->name);
	JSON_COLUMN(json, "kind", text, each, *functions, kind_of(symtab, each));
	JSON_COLUMN(json, "module", number, each, *functions,
		    each->module == NO_MODULE ? -1 : (double)each->module);
	JSON_COLUMN(json, "file", number, each, *functions,
		    (double)listing_find(files, each->path));
	JSON_COLUMN(json, "line", number, each, *functions, each->line);
	JSON_COLUMN(json, "self", number, each, *functions, node_or_nothing(each).times.self_ns);
	JSON_COLUMN(json, "total", number, each, *functions,
		    times_total_ns(node_or_nothing(each).times));
	JSON_COLUMN(json, "calls", number, each, *functions,
		    (double)node_or_nothing(each).calls +
			    (double)node_or_nothing(each).inner_calls);
	JSON_COLUMN(json, "cycle", number, each, *functions,
		    node_or_nothing(each).cycle ? each->node->cycle->cycle_number : 0);
	json_close(json, '}');
}

/* The view's list starts with the graph's functions. */
static void write_arcs(struct json_writer *json, const struct graph *graph)
{
	const struct node *first = graph->functions.items;

	json_open(json, "arcs", '{');
	JSON_COLUMN(json, "caller", number, call, graph->calls, (double)(call->caller - first));
	JSON_COLUMN(json, "callee", number, call, graph->calls, (double)(call->callee - first));
	JSON_COLUMN(json, "calls", number, call, graph->calls, (double)call->count);
	JSON_COLUMN(json, "time", number, call, graph->calls, times_total_ns(call->times));
	json_close(json, '}');
}

static void write_change(struct json_writer *json, const char *key, const struct change *change)
{
	json_open(json, key, '{');
	json_put_text(json, "name", change->name);
	json_put_number(json, "oldTime", change->time_ns[OLD]);
	json_put_number(json, "newTime", change->time_ns[NEW]);
	json_put_number(json, "oldCalls", (double)change->calls[OLD]);
	json_put_number(json, "newCalls", (double)change->calls[NEW]);
	json_put_flag(json, "isBeyondNoise", change->is_beyond_noise);
	json_close(json, '}');
}

static void write_comparison(struct json_writer *json, const struct view_page *page)
{
	json_open(json, "comparison", '{');
	json_put_text(json, "oldProfile", page->compared_paths[OLD]);
	json_put_text(json, "newProfile", page->compared_paths[NEW]);
	json_put_flag(json, "knowsSpread", page->comparison->knows_spread);
	write_change(json, "total", &page->comparison->total);
	json_open(json, "changes", '[');
	FOR_EACH (change, page->comparison->changes)
		write_change(json, NULL, change);
	json_close(json, ']');
	json_close(json, '}');
}

static void write_summary(struct json_writer *json, const struct views *views)
{
	const struct graph *graph = views->functions.graph;
	const struct sum *sum = graph->tally->sum;

	json_put_text(json, "version", PACKAGE_VERSION);
	json_put_text(json, "program", sum->symtab->object->path);
	json_put_text(json, "firstView", views->settings->first_page_view);
	json_put_number(json, "total", graph->total_ns);
	json_put_number(json, "rate", sum->lowest_rate);
	json_put_flag(json, "isEstimated", sum->profile_count > 0);
	json_put_flag(json, "isExcerpt", limits_have_range(views->settings->limits));
}

void html_write(const struct view_page *page)
{
	const struct views *views = page->views;
	struct json_writer json = { .out = page->out };
	AUTO(listing_finder) struct listing_finder files = { .listing = page->listing };

	print(page->out, (const char *)html_head);
	json_open(&json, NULL, '{');
	write_summary(&json, views);
	write_functions(&json, &views->functions, &files);
	write_arcs(&json, views->functions.graph);
	html_write_digest(&json, views, &files);
	html_write_layout(&json, &views->functions);
	html_write_source(&json, page->listing);
	if (page->comparison)
		write_comparison(&json, page);
	/* A page is read without the terminal that it was made on. */
	JSON_COLUMN(&json, "notes", text, each, *notes_so_far(), *each);
	json_close(&json, '}');
	print(page->out, (const char *)html_tail);
}
