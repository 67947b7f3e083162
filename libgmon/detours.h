/* SPDX-License-Identifier: MIT */
/* The stubs that gmon-run has put into the process. */
#ifndef GMON_DETOURS_H
#define GMON_DETOURS_H

#include <stdint.h>

/* Where the instruction would be without them; 0 if it is one of the profiler's. */
uintptr_t gmon_detours_origin(uintptr_t address);

#endif
