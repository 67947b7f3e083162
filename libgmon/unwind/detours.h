/* SPDX-License-Identifier: MIT */
/* Maps an address in the stubs of gmon-run back to the instruction that was moved there. */
#ifndef GMON_UNWIND_DETOURS_H
#define GMON_UNWIND_DETOURS_H

#include "common/agent/detours.h"

/* Returns the address itself if it is in no stub, and 0 if it is in the profiler's part of one. */
uintptr_t gmon_detours_origin(const struct gmon_detours *list, uintptr_t address);

#endif
