/* SPDX-License-Identifier: MIT */
#include "trace/events/plugin.h"

#include <errno.h>
#include <gmon_plugin.h>
#include <stdatomic.h>

#include "base/message.h"
#include "base/settings.h"
#include "os/loader.h"
#include "os/memory.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/thread.h"
#include "os/valgrind.h"
#include "record/record_lock.h"
#include "trace/thread/current_trace.h"

enum { STACK_SIZE = 256 * 1024 };

_Atomic int gmon_plugin_is_loaded;
static const struct gmon_plugin *plugin;

static void read_path(void *path)
{
	*(const char **)path = gmon_settings()->trace.plugin;
}

static void complain(void *problem)
{
	gmon_message("ignoring GMON_TRACE_PLUGIN: %s", *(const char **)problem);
}

/* Returns NULL, or what is wrong. */
static const char *load(const char *path)
{
	void *symbol = NULL;
	const char *problem = gmon_loader_open(path, "gmon_plugin_open", &symbol);

	if (!symbol)
		return problem;
	plugin = (__extension__(__typeof__(gmon_plugin_open) *) symbol)(GMON_PLUGIN_VERSION);
	if (!plugin)
		return "its gmon_plugin_open has declined";
	if (plugin->version < 1 || plugin->version > GMON_PLUGIN_VERSION)
		return "it is for another version of the interface; build it with this release's <gmon_plugin.h>";
	gmon_plugin_is_loaded = true;
	return NULL;
}

void gmon_plugin_load(void)
{
	static _Atomic int has_tried;
	const char *path = "";

	if (atomic_exchange(&has_tried, true))
		return;
	gmon_with_record_lock(read_path, &path);
	if (!*path)
		return;

	int error_before = errno;
	const char *problem = load(path);

	if (problem)
		gmon_with_record_lock(complain, &problem);
	errno = error_before;
}

void gmon_plugin_finish(void)
{
	int error_before = errno;

	if (gmon_plugin_is_loaded && gmon_process_is_owner() &&
	    atomic_exchange(&gmon_plugin_is_loaded, false) && plugin->finish)
		plugin->finish();
	errno = error_before;
}

static void call_plugin(void *event)
{
	int error_before = errno;

	if (plugin->event)
		plugin->event(event);
	errno = error_before;
}

static void deliver(void *event)
{
	gmon_thread_call_uncancelled(call_plugin, event);
}

GMON_HOOK_PATH void gmon_plugin_tell(struct gmon_thread_trace *thread, enum gmon_word_kind kind,
				     const struct gmon_site *site, const char *text)
{
	/* The calibration's calls have no number. */
	if (site && !site->number)
		return;

	struct gmon_event event = {
		.kind = kind == GMON_WORD_ENTRY ? GMON_EVENT_ENTRY :
			kind == GMON_WORD_EXIT	? GMON_EVENT_EXIT :
			kind == GMON_WORD_LEFT	? GMON_EVENT_UNWOUND :
						  GMON_EVENT_MARK,
		.depth = thread->buffer.fill.depth - (kind == GMON_WORD_ENTRY),
		.thread = (long)thread->buffer.block->tid,
		.time_ns = thread->buffer.written.ticks,
		.function = site ? (const void *)site->function : NULL,
		.name = site ? site->name : NULL,
		.text = text,
	};
	/* A signal handler must not find the plugin half way, nor jump out of it. */
	gmon_sigset mask = gmon_signals_block();

	gmon_trace_enter_runtime();
	if (!thread->plugin_stack)
		thread->plugin_stack = gmon_stack_map(STACK_SIZE);
	if (thread->plugin_stack)
		gmon_call_on_stack(
			deliver, &event,
			gmon_valgrind_allow_stack((char *)thread->plugin_stack + STACK_SIZE));
	gmon_trace_leave_runtime();
	gmon_signals_restore(mask);
}
