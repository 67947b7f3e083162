/* SPDX-License-Identifier: MIT */
#include "count.h"

#include "arcs.h"
#include "latch.h"
#include "modules.h"
#include "record.h"
#include "thread.h"

/* The library's own hooks, which serve code built with plain -pg. */
extern GMON_HIDDEN struct gmon_gate gmon_gate;
GMON_HIDDEN void gmon_hook_miss(void);
extern GMON_HIDDEN const char __start_gmon_text[], __stop_gmon_text[];

/* After a failure, so many calls are lost before memory is asked for again. */
enum { LOSSES_BETWEEN_TRIES = 4096 };

static struct gmon_gate *_Atomic gates;
static _Atomic bool is_counting;
_Atomic bool gmon_is_tracing;

struct arc {
	struct gmon_thread *thread;
	uintptr_t caller, callee;
	bool is_counted;
};

GMON_HOOK_PATH static bool add(const struct arc *arc)
{
	struct gmon_table *table = arc->thread->account.table;

	return table && gmon_table_add(table, arc->caller, arc->callee,
				       gmon_is_selected(arc->callee) ? 0 : GMON_SLOT_FROZEN);
}

static void add_with_latch(void *argument)
{
	struct arc *arc = argument;
	struct gmon_thread *thread = arc->thread;

	arc->is_counted = gmon_account_open(&thread->account) &&
			  gmon_modules_prepare_arc(arc->caller - 1) &&
			  gmon_modules_prepare_arc(arc->callee - 1) &&
			  (add(arc) || (gmon_account_grow(&thread->account) && add(arc)));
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
	return !gmon_latch_call(add_with_latch, arc) || arc->is_counted;
}

GMON_HOOK_PATH void gmon_count_arc(uintptr_t caller, uintptr_t callee)
{
	if (gmon_latch_is_held()) {
		/* The calibration of the trace's hooks brings a table of its own. */
		if (gmon_hook_table->slot_count)
			gmon_table_add((struct gmon_table *)(uintptr_t)gmon_hook_table, caller,
				       callee, 0);
		return;
	}

	struct arc arc = { gmon_thread_self(), caller, callee, false };

	if (arc.thread ? !count(&arc) : gmon_process_is_owner())
		GMON_ADD(gmon_process->lost_calls, gmon_is_selected(callee));

	/* Asked again, because a signal handler may have forked. */
	const struct gmon_table *table = gmon_self ? gmon_self->account.table : NULL;

	if (table)
		gmon_hook_table = table;
}

GMON_HOOK_PATH bool gmon_count_hit(uintptr_t caller, uintptr_t callee)
{
	return !is_counting || gmon_table_hit(gmon_hook_table, caller, callee);
}

GMON_HOOK_PATH void gmon_count_call(uintptr_t caller, uintptr_t callee)
{
	if (!gmon_count_hit(caller, callee))
		gmon_count_arc(caller, callee);
}

bool gmon_count_owns(uintptr_t address)
{
	return address >= (uintptr_t)__start_gmon_text && address < (uintptr_t)__stop_gmon_text;
}

static struct gmon_range hooks_of(const struct gmon_gate *gate)
{
	return (struct gmon_range){ gate->hooks_start, gate->hooks_end };
}

static void set_gate(struct gmon_gate *gate)
{
	gate->miss = gmon_hook_miss;
	gate->trace_exit = gmon_hook_trace_exit;
	gate->tls_offset = is_counting ? (intptr_t)((uintptr_t)&gmon_hook_table -
						    (uintptr_t)__builtin_thread_pointer()) :
					 0;
	gate->trace_entry = gmon_is_tracing ? gmon_hook_trace_entry : NULL;
}

static void set_gates(void)
{
	set_gate(&gmon_gate);
	for (struct gmon_gate *gate = gates; gate; gate = gate->next)
		set_gate(gate);
}

void gmon_count_attach(struct gmon_gate *gate)
{
	if (gate->miss)
		return;
	gate->next = gates;
	gates = gate;
	gmon_modules_trust(hooks_of(gate), true);
	set_gate(gate);
}

/*
 * The gate keeps its state: at exit, other threads and later destructors may
 * still be running the module's code.
 */
void gmon_count_detach(struct gmon_gate *gate)
{
	if (gates == gate)
		gates = gate->next;
	for (struct gmon_gate *other = gates; other; other = other->next)
		if (other->next == gate)
			other->next = gate->next;
	gmon_modules_trust(hooks_of(gate), false);
}

void gmon_count_enable(bool on)
{
	is_counting = on;
	set_gates();
}

void gmon_count_trace(bool on)
{
	gmon_is_tracing = on;
	set_gates();
}

bool gmon_count_has_modules(void)
{
	return gates;
}

bool gmon_count_find_hooks(struct gmon_range module, struct gmon_range *hooks)
{
	for (const struct gmon_gate *gate = gates; gate; gate = gate->next)
		if (gmon_range_has(module, gate->hooks_start)) {
			*hooks = hooks_of(gate);
			return true;
		}
	return false;
}
