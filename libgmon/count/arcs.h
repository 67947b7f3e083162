/* SPDX-License-Identifier: MIT */
/* Changes to the slots of all threads at once, which never touch a count. */
#ifndef GMON_COUNT_ARCS_H
#define GMON_COUNT_ARCS_H

#include "common/elf/image.h"
#include "common/format/record.h"

/* Hook path.  Whether the address is in the range that is being profiled. */
bool gmon_is_selected(uintptr_t address);
struct gmon_range gmon_selection(void);

/* The rest need the record lock. */

/* From now on only calls of the range add up.  Recording must be off. */
void gmon_arcs_select(struct gmon_range range);

/* Makes every slot stand for no calls. */
void gmon_arcs_drop(void);

/* For a module that has gone, and for one that is back at the same address. */
void gmon_arcs_pin(uint64_t module, struct gmon_range range);
void gmon_arcs_unpin(uint64_t module, struct gmon_range range);

typedef void gmon_slot_visitor(struct gmon_slot *slot, void *argument);

/* Those that are not empty. */
void gmon_arcs_visit(gmon_slot_visitor *visit, void *argument);

#endif
