/* SPDX-License-Identifier: MIT */
/*
 * Work on the slots of all threads at once.  Hooks may be adding to the counts meanwhile, so none
 * of it writes a count; it changes the slot's base instead.  All of it needs the record lock.
 */
#ifndef GMON_COUNT_ARCS_H
#define GMON_COUNT_ARCS_H

#include "common/format/record.h"
#include "common/range.h"

/* From now on only the calls of selected functions add up; see record/selection.h. */
void gmon_arcs_follow_selection(void);

/* Makes every slot stand for no calls. */
void gmon_arcs_drop(void);

/*
 * Slots hold raw addresses, which another module may get once theirs has gone.  Pinning rewrites
 * them as the module's number and an offset.  Unpinning is for one that is back at the same place.
 */
void gmon_arcs_pin(uint64_t module, struct gmon_range range);
void gmon_arcs_unpin(uint64_t module, struct gmon_range range);

/* Adds the slots that stand for any calls to the final record. */
void gmon_arcs_write(void);

#endif
