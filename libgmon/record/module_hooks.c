/* SPDX-License-Identifier: MIT */
#include "record/module_hooks.h"

#include "record/arc_table.h"

/* The library's own hooks, which serve code built with plain -pg. */
extern GMON_HIDDEN struct gmon_hook_control gmon_hook_control;
GMON_HIDDEN void gmon_hook_miss(void);
extern GMON_HIDDEN const char __start_gmon_text[], __stop_gmon_text[];

static struct gmon_hook_control *_Atomic gates;
static void (*trace_entry)(void), (*trace_exit)(void);
_Atomic bool gmon_is_counting, gmon_is_tracing;

struct gmon_range gmon_hook_path(void)
{
	return (struct gmon_range){ (uintptr_t)__start_gmon_text, (uintptr_t)__stop_gmon_text };
}

struct gmon_range gmon_hooks_code(const struct gmon_hook_control *gate)
{
	return (struct gmon_range){ gate->hooks_start, gate->hooks_end };
}

static void set_gate(struct gmon_hook_control *gate)
{
	gate->miss = gmon_hook_miss;
	gate->trace_exit = trace_exit;
	gate->tls_offset = gmon_is_counting ? (intptr_t)((uintptr_t)&gmon_hook_table -
							 (uintptr_t)__builtin_thread_pointer()) :
					      0;
	gate->trace_entry = gmon_is_tracing ? trace_entry : NULL;
}

static void set_gates(void)
{
	set_gate(&gmon_hook_control);
	for (struct gmon_hook_control *gate = gates; gate; gate = gate->next)
		set_gate(gate);
}

void gmon_hooks_attach(struct gmon_hook_control *gate)
{
	if (gate->miss)
		return;
	gate->next = gates;
	gates = gate;
	set_gate(gate);
}

/*
 * The gate keeps its state: at exit, other threads and later destructors may
 * still be running the module's code.
 */
void gmon_hooks_detach(struct gmon_hook_control *gate)
{
	if (gates == gate)
		gates = gate->next;
	for (struct gmon_hook_control *other = gates; other; other = other->next)
		if (other->next == gate)
			other->next = gate->next;
}

void gmon_hooks_count(bool on)
{
	gmon_is_counting = on;
	set_gates();
}

void gmon_hooks_trace(bool on, void (*entry)(void), void (*exit)(void))
{
	trace_entry = entry;
	trace_exit = exit;
	gmon_is_tracing = on;
	set_gates();
}

bool gmon_hooks_any_attached(void)
{
	return gates;
}

bool gmon_hooks_find_code(struct gmon_range module, struct gmon_range *hooks)
{
	for (const struct gmon_hook_control *gate = gates; gate; gate = gate->next)
		if (gmon_range_has(module, gate->hooks_start)) {
			*hooks = gmon_hooks_code(gate);
			return true;
		}
	return false;
}
