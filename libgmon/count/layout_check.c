/* SPDX-License-Identifier: MIT */
#include "arch/hook_layout.h"

#include "arch/hook_control.h"
#include "record/arc_table.h"

GMON_CHECK_OFFSET(gmon_hook_control, tls_offset, GMON_CONTROL_TLS_OFFSET);
GMON_CHECK_OFFSET(gmon_hook_control, miss, GMON_CONTROL_MISS);
GMON_CHECK_OFFSET(gmon_hook_control, hooks_start, GMON_CONTROL_HOOKS_START);
GMON_CHECK_OFFSET(gmon_hook_control, trace_entry, GMON_CONTROL_TRACE_ENTRY);
GMON_CHECK_OFFSET(gmon_hook_control, trace_exit, GMON_CONTROL_TRACE_EXIT);
GMON_CHECK_OFFSET(gmon_arc_table, mask, GMON_TABLE_MASK);
GMON_CHECK_OFFSET(gmon_empty_table, slot, GMON_TABLE_SLOTS);
GMON_CHECK_OFFSET(gmon_slot, address, GMON_SLOT_ADDRESS);
GMON_CHECK_OFFSET(gmon_slot, caller, GMON_SLOT_CALLER);
GMON_CHECK_OFFSET(gmon_slot, count, GMON_SLOT_COUNT);
_Static_assert(sizeof(struct gmon_slot) == GMON_SLOT_SIZE, "slot size");
