/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the views of a trace need, and those analyses that are not streamed. */
#ifndef ANALYSIS_VIEWS_H
#define ANALYSIS_VIEWS_H

#include "analysis/call_stats.h"
#include "analysis/context_tree.h"

enum view { VIEW_NONE, VIEW_STATS, VIEW_NESTING, VIEW_TREE, VIEW_STACKS };

struct view_settings {
	enum view view;
	struct patterns roots;
	struct view_limits limits;
	bool is_unfolded;
};

/* All zero is empty. */
struct views {
	const struct view_settings *settings;
	struct view_functions functions;
	struct traces traces;
	struct call_stats stats;
	struct context_tree tree;
};

/* Whether the view will be made from samples, for want of a trace. */
bool view_is_sampled(enum view view, const struct run_threads *threads);

/* The views are the caller's to finish whatever the result. */
struct error *views_find(struct views *views, const struct view_settings *settings,
			 const struct runs *runs, const struct run_threads *threads,
			 const struct graph *graph);
void views_fini(struct views *views);

/* Once all events have been read: tells of what the view lacks. */
void views_diagnose(const struct views *views);

#endif
