/* SPDX-License-Identifier: MIT */
#include "record/selection.h"

#include "common/annotate.h"

static _Atomic uintptr_t selected_low, selected_high = UINTPTR_MAX;

void gmon_select(struct gmon_range range)
{
	selected_low = range.low;
	selected_high = range.high;
}

GMON_HOOK_PATH bool gmon_is_selected(uintptr_t address)
{
	return address >= selected_low && address < selected_high;
}

struct gmon_range gmon_selection(void)
{
	return (struct gmon_range){ selected_low, selected_high };
}
