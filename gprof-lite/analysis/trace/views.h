/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the views of a trace need, and those analyses that are not streamed. */
#ifndef ANALYSIS_TRACE_VIEWS_H
#define ANALYSIS_TRACE_VIEWS_H

#include "analysis/page/page_data.h"
#include "analysis/trace/call_stats.h"
#include "analysis/trace/context_tree.h"
#include "base/notes.h"

enum view {
	VIEW_NONE,
	VIEW_STATS,
	VIEW_NESTING,
	VIEW_TREE,
	VIEW_STACKS,
	VIEW_TIME_LINE,
	VIEW_SAMPLES, /* the tree, from samples even if there is a trace; and the counted calls */
	VIEW_PAGE, /* the page's data of all that there is */
};

struct view_settings {
	enum view view;
	struct patterns roots;
	struct replay_limits limits;
	bool is_unfolded;
	const char *first_page_view; /* or NULL */
};

static inline bool view_is_narrowed(const struct view_settings *settings)
{
	return settings->roots.length || settings->limits.depth < UINT32_MAX ||
	       limits_have_range(settings->limits);
}

/* The callee, and its caller if that is known and shown. */
struct view_call {
	uint32_t path[2];
	size_t depth;
	uint64_t count;
};

/* All zero is empty. */
struct views {
	const struct view_settings *settings;
	struct function_list functions;
	struct traces traces;
	struct call_stats stats;
	struct context_tree tree;
	bool has_calls; /* counts cannot be filtered as stacks are */
	ARRAY(struct view_call) calls;
	struct timeline_budget budget;
	struct page_data data;
	size_t page_calls; /* that --top asks for, or 0 */
	double origin_ns; /* of the time line */
};

/* Whether the view will be made from samples, for want of a trace. */
bool view_is_sampled(enum view view, const struct run_threads *threads);

/* The views are the caller's to finish whatever the result. */
struct error *views_find(struct views *views, const struct view_settings *settings,
			 const struct runs *runs, const struct run_threads *threads,
			 const struct graph *graph, size_t top);
void views_fini(struct views *views);

/* Makes it anew, aiming at that part of its size.  Fails if it can be no smaller. */
bool views_shrink_page_data(struct views *views, double factor);

/* Once all events have been read: tells of what the view lacks. */
void views_diagnose(const struct views *views, struct notes *notes);

#endif
