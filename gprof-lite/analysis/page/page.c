/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/page/page.h"

#include <inttypes.h>

#include "analysis/trace/trace_notes.h"
#include "base/progress.h"
#include "symbols/spelling/short_names.h"

/* A --top above this is the user's choice of a larger page. */
enum { USUAL_CALLS = 200 * 1000 };

static void find_files(struct page *page)
{
	AUTO(file_finder) struct file_finder files = { .annotation = page->annotation };

	page->function_files.length = 0;
	FOR_EACH (function, *page->functions)
		ARRAY_PUSH(page->function_files) = file_finder_find(&files, function->path);
	FOR_EACH (bucket, page->data.sampled.buckets)
		bucket->file = file_finder_find(&files, bucket->path);
	FOR_EACH (bucket, page->data.elapsed.buckets)
		bucket->file = -1;
}

static void drop_short_names(struct page *page)
{
	FOR_EACH (name, page->short_names)
		free(*name);
	page->short_names.length = 0;
}

static void find_short_names(struct page *page)
{
	const struct function_list *functions = page->functions;

	drop_short_names(page);
	FOR_EACH (function, *functions)
		ARRAY_PUSH(page->short_names) = xstrdup(function->name);
	if (page->graph->settings.name_form == NAME_DEMANGLED)
		names_shorten(page->short_names.items, page->short_names.length);
	FOR_EACH (function, *functions) {
		char *name = page->short_names.items[function - functions->items];

		if (function->is_hidden || !strcmp(name, function->name))
			*name = '\0';
	}
}

static void make_data(struct page *page, double scale)
{
	page_data_init(&page->data, page->threads, page->functions, scale);

	uint64_t room = page_data_limit(&page->data, USUAL_CALLS), asked = page->most_calls;

	progress_start("reading the trace", 2 * page->traces->size);
	page->budget = timeline_plan(page->traces,
				     asked && (asked < room || scale == 1) ? asked : room);
	page_data_add_traces(&page->data, &page->budget);
	progress_stop();
	find_files(page);
	if (page->short_names.length != page->functions->length)
		find_short_names(page);
}

void page_init(struct page *page)
{
	page->graph = page->functions->graph;
	pruned_graph_init(&page->pruned, page->graph, 0);
	make_data(page, 1);
}

void page_fini(struct page *page)
{
	pruned_graph_fini(&page->pruned);
	page_data_fini(&page->data);
	free(page->function_files.items);
	drop_short_names(page);
	free(page->short_names.items);
}

bool page_shrink(struct page *page, double share)
{
	/* The data does not reach all of its limits, so it shrinks by less than they do. */
	const double margin = 0.7, least_scale = 0.001;
	double scale = page->data.scale;

	if (scale <= least_scale || page->most_calls > USUAL_CALLS)
		return false;
	page_data_fini(&page->data);
	make_data(page, fmax(scale * share * margin, least_scale));
	return true;
}

static void diagnose_page_data(const struct page_data *data, struct notes *notes)
{
	if (data->scale < 1)
		note(notes,
		     "to stay small, the page has %.2g%% of the usual room for samples and calls",
		     100 * data->scale);
	if (data->has_cut_stacks)
		note(notes,
		     "the page has no room for the rarest stacks; their time is under <callers left out>, so totals in the flame graph and in a selection are too low");
	if (data->has_cut_functions)
		note(notes,
		     "the rarest samples lack their functions too, so self times in the flame graph and in a selection are too low; for more, choose threads with --thread");
	if (data->sample_stride > 1)
		note(notes,
		     "the page has the moments of one sample in %" PRIu64
		     ", so a range of time is less precise than the whole",
		     data->sample_stride);
	if (!data->has_thread_calls)
		note(notes,
		     "the page has no room for each thread's calls; for those, choose threads with --thread");
	if (data->has_cut_details)
		note(notes,
		     "the time line and the call nesting have no room for the arguments of later calls; for those, choose less with --since and --until");
	if (data->least_stall_ns[STALL_WAIT] > 0)
		note(notes, "the time line shows only waits of %.0f us or more",
		     data->least_stall_ns[STALL_WAIT] / 1000);
	if (data->least_stall_ns[STALL_OWN] > 0)
		note(notes,
		     "the time line shows the profiler's work only where it took %.0f us or more",
		     data->least_stall_ns[STALL_OWN] / 1000);
}

void page_diagnose(const struct page *page, struct notes *notes)
{
	diagnose_trace_files(page->traces, notes);
	diagnose_trace_times(page->traces, NULL, notes);
	diagnose_timeline(&page->budget, "the time line and the call nesting have", notes);
	diagnose_page_data(&page->data, notes);
	diagnose_trace_range(page->traces, notes);
}
