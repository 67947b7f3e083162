/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The text of the views of a trace. */
#ifndef OUTPUT_TEXT_TRACE_FIELDS_H
#define OUTPUT_TEXT_TRACE_FIELDS_H

#include "analysis/trace/views.h"
#include "output/text/fields.h"

struct view_page {
	struct printer *out;
	struct notes *notes;
	const struct views *views;
	const struct text_style *style;
	size_t top; /* 0 for the view's default */
	bool has_chosen_threads;
	/* Only the HTML report has these. */
	const struct annotation *annotation;
	const struct comparison *comparison; /* or NULL */
	const char *compared_paths[SIDES];
};

void call_stats_write(const struct view_page *page);
void nesting_write(const struct view_page *page);
void context_tree_write(const struct view_page *page);
void last_states_write(const struct view_page *page);

/* The pieces that several of them have. */

#define GAP_TEXT "<events are missing here>"
#define PAUSE_TEXT "<tracing is paused here>"

enum { DURATION_WIDTH = 10, MOMENT_WIDTH = 14 };

/* With a space before it, and with a unit.  One below zero is zero. */
void write_duration(struct printer *out, double duration_ns);

/* The same, but blank if there is none to speak of. */
void write_waiting(struct printer *out, double wait_ns);

/* Without padding, for a sentence. */
void write_duration_in_text(struct printer *out, double duration_ns);

/* In seconds, as --since takes them. */
void write_moment(struct printer *out, double time_ns);

/* Two spaces for each level; a deep one gets its number instead. */
void write_indent(struct printer *out, uint64_t depth);

/* The detail may be NULL. */
void write_call(const struct view_page *page, uint32_t function, const char *detail);
void write_traced_thread(struct printer *out, const struct traced_thread *thread);

#endif
