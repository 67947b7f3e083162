/* SPDX-License-Identifier: MIT */
/* A plugin that prints each call that takes over a millisecond; see gmon_plugin(3). */
#include <gmon_plugin.h>
#include <stdatomic.h>
#include <stdio.h>

enum { DEEPEST = 256, SLOW_NS = 1000 * 1000 };

static _Thread_local uint64_t entered_ns[DEEPEST];
static atomic_ulong slow_count;

static void on_event(const struct gmon_event *event)
{
	if (event->depth >= DEEPEST)
		return;
	if (event->kind == GMON_EVENT_ENTRY)
		entered_ns[event->depth] = event->time_ns;
	if (event->kind != GMON_EVENT_EXIT && event->kind != GMON_EVENT_UNWOUND)
		return;

	uint64_t duration_ns = event->time_ns - entered_ns[event->depth];

	if (duration_ns <= SLOW_NS)
		return;
	slow_count++;
	fprintf(stderr, "thread %ld: %s took %.1f ms\n", event->thread,
		event->name ? event->name : "?", (double)duration_ns / 1e6);
}

static void on_finish(void)
{
	fprintf(stderr, "%lu slow calls\n", atomic_load(&slow_count));
}

const struct gmon_plugin *gmon_plugin_open(unsigned version)
{
	static const struct gmon_plugin plugin = { GMON_PLUGIN_VERSION, on_event, on_finish };

	(void)version;
	return &plugin;
}
