/* SPDX-License-Identifier: MIT */
#include "record/process_record.h"

static struct gmon_process_chunk early;
struct gmon_process_chunk *_Atomic gmon_process_record = &early;

bool gmon_record_exists(void)
{
	return gmon_process_record != &early;
}

void gmon_process_record_flag(enum gmon_process_flag flag, bool on)
{
	if (on)
		__atomic_fetch_or(&gmon_process_record->flags, flag, __ATOMIC_RELAXED);
	else
		__atomic_fetch_and(&gmon_process_record->flags, ~(uint64_t)flag, __ATOMIC_RELAXED);
}

void gmon_process_record_move(struct gmon_process_chunk *chunk)
{
	gmon_process_record = chunk ? chunk : &early;
}
