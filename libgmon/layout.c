/* SPDX-License-Identifier: MIT */
#include "layout.h"

#include "gate.h"
#include "table.h"

GMON_CHECK_OFFSET(gmon_gate, tls_offset, GMON_GATE_TLS_OFFSET);
GMON_CHECK_OFFSET(gmon_gate, miss, GMON_GATE_MISS);
GMON_CHECK_OFFSET(gmon_gate, hooks_start, GMON_GATE_HOOKS_START);
GMON_CHECK_OFFSET(gmon_gate, trace_entry, GMON_GATE_TRACE_ENTRY);
GMON_CHECK_OFFSET(gmon_gate, trace_exit, GMON_GATE_TRACE_EXIT);
GMON_CHECK_OFFSET(gmon_table, mask, GMON_TABLE_MASK);
GMON_CHECK_OFFSET(gmon_empty_table, slot, GMON_TABLE_SLOTS);
GMON_CHECK_OFFSET(gmon_slot, address, GMON_SLOT_ADDRESS);
GMON_CHECK_OFFSET(gmon_slot, caller, GMON_SLOT_CALLER);
GMON_CHECK_OFFSET(gmon_slot, count, GMON_SLOT_COUNT);
_Static_assert(sizeof(struct gmon_slot) == GMON_SLOT_SIZE, "slot size");
