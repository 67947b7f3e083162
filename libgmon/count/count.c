/* SPDX-License-Identifier: MIT */
#include "count/count.h"

#include "count/arcs.h"
#include "os/process.h"
#include "record/module_hooks.h"
#include "record/modules.h"
#include "record/process_record.h"
#include "record/record_lock.h"
#include "record/threads.h"

/* After a failure, so many calls are lost before memory is asked for again. */
enum { LOSSES_BETWEEN_TRIES = 4096 };

struct arc {
	struct gmon_thread *thread;
	uintptr_t caller, callee;
	bool is_counted;
};

GMON_HOOK_PATH static bool add(const struct arc *arc)
{
	struct gmon_arc_table *table = arc->thread->record.table;

	return table && gmon_arc_table_add(table, arc->caller, arc->callee,
					   gmon_is_selected(arc->callee) ? 0 : GMON_SLOT_FROZEN);
}

static void add_locked(void *argument)
{
	struct arc *arc = argument;
	struct gmon_thread *thread = arc->thread;

	arc->is_counted = gmon_thread_record_open(&thread->record) &&
			  gmon_modules_prepare_arc(arc->caller - 1) &&
			  gmon_modules_prepare_arc(arc->callee - 1) &&
			  (add(arc) || (gmon_thread_record_grow(&thread->record) && add(arc)));
	thread->losses_before_try = arc->is_counted ? 0 : LOSSES_BETWEEN_TRIES;
}

GMON_HOOK_PATH static bool count(struct arc *arc)
{
	if (gmon_modules_cover(arc->caller - 1) && gmon_modules_cover(arc->callee - 1) && add(arc))
		return true;
	if (arc->thread->losses_before_try) {
		arc->thread->losses_before_try--;
		return false;
	}
	/* What a child of vfork or clone cannot count is no loss of this process's. */
	return !gmon_with_record_lock(add_locked, arc) || arc->is_counted;
}

GMON_HOOK_PATH void gmon_count_arc(uintptr_t caller, uintptr_t callee)
{
	if (gmon_record_lock_is_held()) {
		/* The calibration of the trace's hooks brings a table of its own. */
		if (gmon_hook_table->slot_count)
			gmon_arc_table_add((struct gmon_arc_table *)(uintptr_t)gmon_hook_table,
					   caller, callee, 0);
		return;
	}

	struct arc arc = { gmon_thread_self(), caller, callee, false };

	if (arc.thread ? !count(&arc) : gmon_process_is_owner())
		GMON_ADD(gmon_process_record->lost_calls, gmon_is_selected(callee));

	/* Asked again, because a signal handler may have forked. */
	const struct gmon_arc_table *table = gmon_self ? gmon_self->record.table : NULL;

	if (table)
		gmon_hook_table = table;
}

GMON_HOOK_PATH bool gmon_count_hit(uintptr_t caller, uintptr_t callee)
{
	return !gmon_is_counting || gmon_arc_table_hit(gmon_hook_table, caller, callee);
}

GMON_HOOK_PATH void gmon_count_call(uintptr_t caller, uintptr_t callee)
{
	if (!gmon_count_hit(caller, callee))
		gmon_count_arc(caller, callee);
}
