/* SPDX-License-Identifier: MIT */
/* The range of code that is being profiled: all of it, unless monitor has chosen a part. */
#ifndef GMON_RECORD_SELECTION_H
#define GMON_RECORD_SELECTION_H

#include "common/range.h"

/* Needs the record lock.  The collectors learn of it by their set_state. */
void gmon_select(struct gmon_range range);
struct gmon_range gmon_selection(void);

/* Hook path. */
bool gmon_is_selected(uintptr_t address);

#endif
