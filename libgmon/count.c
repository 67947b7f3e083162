/* SPDX-License-Identifier: MIT */
#include "count.h"

#include <stdatomic.h>

#include "thread.h"

#define CHECK_OFFSET(type, member, offset)                                                         \
	_Static_assert(offsetof(struct type, member) == (size_t)(offset),                          \
		       "layout.h is wrong about " #member)

CHECK_OFFSET(gmon_gate, tls_offset, GMON_GATE_TLS_OFFSET);
CHECK_OFFSET(gmon_gate, miss, GMON_GATE_MISS);
CHECK_OFFSET(gmon_gate, hooks_start, GMON_GATE_HOOKS_START);
CHECK_OFFSET(gmon_table, mask, GMON_TABLE_MASK);
CHECK_OFFSET(gmon_empty_table, slot, GMON_TABLE_SLOTS);
CHECK_OFFSET(gmon_slot, address, GMON_SLOT_ADDRESS);
CHECK_OFFSET(gmon_slot, caller, GMON_SLOT_CALLER);
CHECK_OFFSET(gmon_slot, count, GMON_SLOT_COUNT);
_Static_assert(sizeof(struct gmon_slot) == GMON_SLOT_SIZE, "slot size");

/* The library's own hooks, which serve code built with plain -pg. */
extern GMON_HIDDEN struct gmon_gate gmon_gate;
GMON_HIDDEN void gmon_hook_miss(void);
extern GMON_HIDDEN const char __start_gmon_text[], __stop_gmon_text[];

static struct gmon_gate *gates;
static intptr_t tls_offset;
static _Atomic uint64_t lost_calls;

GMON_HOOK_PATH void gmon_count_arc(uintptr_t caller, uintptr_t callee)
{
	struct gmon_thread *thread = gmon_thread_self();

	if (thread && gmon_tally_add(&thread->arcs, caller, callee, 1))
		gmon_self.table = thread->arcs.newest;
	else
		lost_calls++;
}

void gmon_count_attach(struct gmon_gate *gate)
{
	if (gate->miss)
		return;
	gate->miss = gmon_hook_miss;
	gate->next = gates;
	gates = gate;
	gate->tls_offset = tls_offset;
}

/*
 * The gate keeps its state: at exit, other threads and later destructors may
 * still be running the module's code.
 */
void gmon_count_detach(struct gmon_gate *gate)
{
	for (struct gmon_gate **link = &gates; *link; link = &(*link)->next)
		if (*link == gate) {
			*link = gate->next;
			return;
		}
}

void gmon_count_enable(bool on)
{
	gmon_count_attach(&gmon_gate);
	tls_offset = on ? (intptr_t)((uintptr_t)&gmon_self.table - gmon_thread_pointer()) : 0;
	for (struct gmon_gate *gate = gates; gate; gate = gate->next)
		gate->tls_offset = tls_offset;
}

bool gmon_count_owns(uintptr_t address)
{
	for (const struct gmon_gate *gate = gates; gate; gate = gate->next)
		if (address >= gate->hooks_start && address < gate->hooks_end)
			return true;
	return address >= (uintptr_t)__start_gmon_text && address < (uintptr_t)__stop_gmon_text;
}

uint64_t gmon_count_drain_lost(void)
{
	return atomic_exchange(&lost_calls, 0);
}
