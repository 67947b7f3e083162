/* SPDX-License-Identifier: MIT */
#include "totals.h"

static struct gmon_process_chunk early;
struct gmon_process_chunk *_Atomic gmon_process = &early;

bool gmon_totals_are_recorded(void)
{
	return gmon_process != &early;
}

void gmon_totals_flag(enum gmon_process_flag flag, bool on)
{
	if (on)
		__atomic_fetch_or(&gmon_process->flags, flag, __ATOMIC_RELAXED);
	else
		__atomic_fetch_and(&gmon_process->flags, ~(uint64_t)flag, __ATOMIC_RELAXED);
}

void gmon_totals_move(struct gmon_process_chunk *chunk)
{
	gmon_process = chunk ? chunk : &early;
}
