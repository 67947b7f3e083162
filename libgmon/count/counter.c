/* SPDX-License-Identifier: MIT */
#include "count/counter.h"

#include "arch/hook_calls.h"
#include "count/arcs.h"
#include "count/uncounted.h"
#include "os/process.h"
#include "record/arc_table.h"
#include "record/module_hooks.h"
#include "record/modules.h"
#include "record/process_record.h"
#include "record/record_lock.h"
#include "record/selection.h"
#include "record/threads.h"
#include "write/final_record.h"

/* When memory has run out, a thread loses this many calls before it asks for more again. */
enum { LOSSES_BETWEEN_TRIES = 4096 };

struct thread_counts {
	struct gmon_arc_table *_Atomic table; /* its newest */
	unsigned losses_before_try;
};

static const struct gmon_thread_room room = { sizeof(struct thread_counts) };

struct arc {
	struct gmon_thread *thread;
	uintptr_t caller, callee;
	bool is_counted;
};

GMON_INLINE struct thread_counts *counts_of(struct gmon_thread *thread)
{
	return gmon_thread_state(thread, &room);
}

GMON_HOOK_PATH static bool add(const struct arc *arc)
{
	struct gmon_arc_table *table = counts_of(arc->thread)->table;

	return table && gmon_arc_table_add(table, arc->caller, arc->callee,
					   gmon_is_selected(arc->callee) ? 0 : GMON_SLOT_FROZEN);
}

static bool add_table(struct gmon_thread *thread)
{
	struct thread_counts *counts = counts_of(thread);
	struct gmon_arc_table *table = gmon_arc_table_new(counts->table, thread->record.number);

	if (!table)
		return false;
	thread->record.size += (size_t)table->slot_count * sizeof(struct gmon_slot);
	counts->table = table;
	return true;
}

/* Both addresses follow a call, which may be the last instruction of its module. */
static void add_locked(void *argument)
{
	struct arc *arc = argument;
	struct gmon_thread *thread = arc->thread;

	arc->is_counted = gmon_thread_record_open(&thread->record) &&
			  gmon_modules_prepare_arc(arc->caller - 1) &&
			  gmon_modules_prepare_arc(arc->callee - 1) &&
			  (add(arc) || (add_table(thread) && add(arc)));
	counts_of(thread)->losses_before_try = arc->is_counted ? 0 : LOSSES_BETWEEN_TRIES;
}

/* Returns false if the call is lost. */
GMON_HOOK_PATH static bool count(struct arc *arc)
{
	if (gmon_modules_cover(arc->caller - 1) && gmon_modules_cover(arc->callee - 1) && add(arc))
		return true;

	struct thread_counts *counts = counts_of(arc->thread);

	if (counts->losses_before_try) {
		counts->losses_before_try--;
		return false;
	}
	/* What a child of vfork or clone cannot count is no loss of this process's. */
	return !gmon_with_record_lock(add_locked, arc) || arc->is_counted;
}

GMON_HOOK_PATH void gmon_count_arc(uintptr_t caller, uintptr_t callee)
{
	if (gmon_record_lock_is_held()) {
		/* The runtime's own calls count only in the table with which it times hooks. */
		if (gmon_hook_table->slot_count)
			gmon_arc_table_add((struct gmon_arc_table *)(uintptr_t)gmon_hook_table,
					   caller, callee, 0);
		return;
	}

	struct arc arc = { gmon_thread_self(), caller, callee, false };

	if (arc.thread ? !count(&arc) : gmon_process_is_owner())
		GMON_ADD(gmon_process_record->lost_calls, gmon_is_selected(callee));

	/* The thread is looked up again, because a signal handler may have forked meanwhile. */
	const struct gmon_arc_table *table = gmon_self ? counts_of(gmon_self)->table : NULL;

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

static void set_state(enum gmon_profile_state state)
{
	gmon_arcs_follow_selection();
	gmon_hooks_count(state == GMON_PROFILE_RUNNING);
}

static void write_chunks(void)
{
	gmon_final_record_copy(GMON_CHUNK_UNCOUNTED);
	gmon_arcs_write();
}

GMON_HOOK_PATH static void thread_start(struct gmon_thread *thread, gmon_sigset mask)
{
	(void)mask;
	if (!thread->record.is_shared)
		counts_of(thread)->table = NULL;
}

static void module_load(struct gmon_module *module)
{
	gmon_uncounted_describe(module);
	if (module->chunk->role == GMON_ROLE_EXECUTABLE)
		gmon_uncounted_start_record();
	if (!module->is_in_arcs)
		return;
	gmon_process_record->module_changes++;
	gmon_arcs_unpin(module->number, module->image.code);
}

static void module_unload(struct gmon_module *module)
{
	if (module->is_in_arcs)
		gmon_arcs_pin(module->number, module->image.code);
}

const struct gmon_collector gmon_counter = {
	.thread_room = &room,
	.drop = gmon_arcs_drop,
	.set_state = set_state,
	.write = write_chunks,
	.fork_child = gmon_arc_tables_forget,
	.thread_start = thread_start,
	.module_load = module_load,
	.module_unload = module_unload,
};
