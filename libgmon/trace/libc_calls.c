/* SPDX-License-Identifier: MIT */
#include "trace/libc_calls.h"

#include "base/settings.h"
#include "os/file.h"
#include "os/memory.h"
#include "os/signals.h"
#include "record/module_hooks.h"
#include "record/paths.h"
#include "trace/hooks.h"
#include "trace/process/process_trace.h"
#include "trace/thread/handler_queue.h"
#include "trace/thread/runtime_work.h"
#include "trace/thread_start.h"

/* The host's stack may be small. */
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

/* Writes backwards from the end, and returns the start. */
static char *put_number(char *end, const char *prefix, uintptr_t number, unsigned base)
{
	*--end = '\0';
	do
		*--end = "0123456789abcdef"[number % base];
	while (number /= base);
	return memcpy(end - strlen(prefix), prefix, strlen(prefix));
}

/* A bad pointer is the kernel's to refuse. */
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

static const char *describe(char room[ROOM], const struct gmon_libc_call *call)
{

	memset(room, 0, ROOM);
	if (call->lock)
		return put_number(room + ROOM, "0x", (uintptr_t)call->lock, 16);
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

__attribute__((noinline)) static void enter(struct gmon_lane *lane,
					    const struct gmon_libc_call *call, bool is_wanted)
{
	char room[ROOM];
	struct gmon_sighting entry = {
		.kind = GMON_SAW_ENTRY,
		.site = gmon_site_at((uintptr_t)call->name, GMON_SITE_LIBC, 0),
		.slot = call->slot,
		.return_address = gmon_return_at(call->slot),
	};

	if (!entry.site)
		return;
	if (is_wanted && !*lane->is_paused) {
		gmon_sigset mask = gmon_signals_block();
		struct gmon_suspension suspension = gmon_trace_suspend();

		entry.text = describe(room, call);
		gmon_trace_unsuspend(suspension);
		gmon_signals_restore(mask);
	}
	GMON_SIGHT_FROM_HERE(&entry);
	gmon_queue_submit(lane, &entry);
}

static bool may_have_ended(const struct gmon_lane *lane, uintptr_t slot)
{
	return lane->depth && !gmon_is_above_floor(lane, slot) &&
	       !gmon_is_known_inside(&lane->frames[lane->depth - 1], slot, gmon_return_at(slot));
}

/* Even a call that is not asked for shows which calls are over, before it waits. */
GMON_EXPORT bool gmon_libc_enter(const struct gmon_libc_call *call)
{
	if (!gmon_trace || !gmon_is_tracing)
		return false;

	bool is_wanted = gmon_settings()->trace.libc_groups & call->group;
	struct gmon_lane *lane = gmon_own_lane || !is_wanted ? gmon_own_lane :
							       gmon_lane_open(GMON_SITE_LIBC);

	if (!lane || (!is_wanted && !may_have_ended(lane, call->slot)))
		return false;
	enter(lane, call, is_wanted);
	return true;
}

GMON_EXPORT void gmon_libc_leave(const struct gmon_libc_call *call)
{
	if (!gmon_own_lane || !gmon_is_tracing)
		return;

	struct gmon_sighting exit = { .kind = GMON_SAW_EXIT, .slot = call->slot };

	GMON_SIGHT_FROM_HERE(&exit);
	gmon_queue_submit(gmon_own_lane, &exit);
}
