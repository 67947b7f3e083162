/* SPDX-License-Identifier: MIT */
#include "gates.h"

#include "arch.h"
#include "table.h"

/* The library's own hooks, which serve code built with plain -pg. */
extern GMON_HIDDEN struct gmon_gate gmon_gate;
GMON_HIDDEN void gmon_hook_miss(void);
extern GMON_HIDDEN const char __start_gmon_text[], __stop_gmon_text[];

static struct gmon_gate *_Atomic gates;
_Atomic bool gmon_is_counting, gmon_is_tracing;

bool gmon_is_hook_path(uintptr_t address)
{
	return address >= (uintptr_t)__start_gmon_text && address < (uintptr_t)__stop_gmon_text;
}

struct gmon_range gmon_gates_hooks_of(const struct gmon_gate *gate)
{
	return (struct gmon_range){ gate->hooks_start, gate->hooks_end };
}

static void set_gate(struct gmon_gate *gate)
{
	gate->miss = gmon_hook_miss;
	gate->trace_exit = gmon_hook_trace_exit;
	gate->tls_offset = gmon_is_counting ? (intptr_t)((uintptr_t)&gmon_hook_table -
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

void gmon_gates_attach(struct gmon_gate *gate)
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
void gmon_gates_detach(struct gmon_gate *gate)
{
	if (gates == gate)
		gates = gate->next;
	for (struct gmon_gate *other = gates; other; other = other->next)
		if (other->next == gate)
			other->next = gate->next;
}

void gmon_gates_count(bool on)
{
	gmon_is_counting = on;
	set_gates();
}

void gmon_gates_trace(bool on)
{
	gmon_is_tracing = on;
	set_gates();
}

bool gmon_gates_have_modules(void)
{
	return gates;
}

bool gmon_gates_find_hooks(struct gmon_range module, struct gmon_range *hooks)
{
	for (const struct gmon_gate *gate = gates; gate; gate = gate->next)
		if (gmon_range_has(module, gate->hooks_start)) {
			*hooks = gmon_gates_hooks_of(gate);
			return true;
		}
	return false;
}
