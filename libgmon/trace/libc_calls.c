/* SPDX-License-Identifier: MIT */
#include "trace/libc_calls.h"

#include "base/settings.h"
#include "os/file.h"
#include "os/memory.h"
#include "os/signals.h"
#include "record/module_hooks.h"
#include "record/paths.h"
#include "trace/dispatch.h"
#include "trace/sites/site_table.h"
#include "trace/stacks/entry_sp.h"
#include "trace/thread_start.h"

/* The room for a path is less than PATH_MAX, since the host's stack may be small. */
enum { ROOM = 512 };

static bool has_wrappers;

GMON_EXPORT void gmon_libc_attach(void)
{
	has_wrappers = true;
}

bool gmon_libc_has_wrappers(void)
{
	return has_wrappers;
}

/* Writes backwards from the end, and returns the start.  snprintf would take too much stack. */
static char *put_address(char *end, uintptr_t address)
{
	do
		*--end = "0123456789abcdef"[address % 16];
	while (address /= 16);
	*--end = 'x';
	*--end = '0';
	return end;
}

/* Keeps the path's end.  A bad pointer must get EFAULT from the call, and not crash here. */
static void copy_path(char room[ROOM], const char *path)
{
	size_t length = 0;

	for (; length < PATH_MAX; length++) {
		uintptr_t address = (uintptr_t)path + length, offset = address % GMON_PAGE_SIZE;

		if (((!length || !offset) && !gmon_is_readable(address - offset)) || !path[length])
			break;
	}

	size_t skipped = length < ROOM ? 0 : length - (ROOM - 1);

	memcpy(room, path + skipped, length - skipped);
}

/* Returns the call's subject as a text, which may be empty. */
static const char *describe(char room[ROOM], const struct gmon_libc_call *call)
{
	memset(room, 0, ROOM);
	if (call->lock)
		return put_address(room + ROOM - 1, (uintptr_t)call->lock);
	if (call->path)
		copy_path(room, call->path);
	if (call->fd_plus_one > 0)
		gmon_file_path(call->fd_plus_one - 1, room, ROOM);

	char *text = room + (call->path ? 0 : gmon_path_start_length(room));
	size_t length = strlen(text);

	/* A path's end tells the most. */
	return length <= GMON_LONGEST_TEXT ? text :
					     memset(text + length - GMON_LONGEST_TEXT, '.', 3);
}

/* It is not inlined, so that the calls that skip it take little stack. */
__attribute__((noinline)) static void enter(struct gmon_thread_trace *thread,
					    const struct gmon_libc_call *call, bool is_wanted)
{
	char room[ROOM];
	struct gmon_hook_event entry = {
		.kind = GMON_HOOK_ENTRY,
		.site = gmon_site_at((uintptr_t)call->name, GMON_SITE_LIBC, 0),
		.entry_sp = call->entry_sp,
		.return_address = gmon_return_address_at(call->entry_sp),
	};

	if (!entry.site)
		return;
	if (is_wanted && !*thread->filter.pauses) {
		gmon_sigset mask = gmon_signals_block();

		gmon_trace_enter_runtime();
		entry.text = describe(room, call);
		gmon_trace_leave_runtime();
		gmon_signals_restore(mask);
	}
	gmon_position_here(&entry.position);
	gmon_dispatch(thread, &entry);
}

static bool may_end_calls(const struct gmon_thread_trace *thread, uintptr_t entry_sp)
{
	return thread->calls.depth &&
	       !gmon_changes_no_calls(&thread->stacks, &thread->calls, entry_sp,
				      gmon_return_address_at(entry_sp));
}

GMON_EXPORT bool gmon_libc_enter(const struct gmon_libc_call *call)
{
	if (!gmon_trace || !gmon_is_tracing)
		return false;

	bool is_wanted = gmon_settings()->trace.libc_groups & call->group;
	struct gmon_thread_trace *thread = is_wanted ? gmon_trace_for_hook(GMON_SITE_LIBC) :
						       gmon_current_trace;

	/* Even a call that is not asked for shows which calls are over, before it waits. */
	if (!thread || (!is_wanted && !may_end_calls(thread, call->entry_sp)))
		return false;
	enter(thread, call, is_wanted);
	return true;
}

GMON_EXPORT void gmon_libc_leave(const struct gmon_libc_call *call)
{
	struct gmon_thread_trace *thread = gmon_current_trace;

	if (!thread || !gmon_is_tracing)
		return;

	struct gmon_hook_event exit = { .kind = GMON_HOOK_EXIT, .entry_sp = call->entry_sp };

	gmon_position_here(&exit.position);
	gmon_dispatch(thread, &exit);
}
