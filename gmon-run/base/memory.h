/* SPDX-License-Identifier: MIT */
/* Allocation, and the growing arrays built on it.  When memory runs out, gmon-run ends. */
#ifndef GMON_RUN_BASE_MEMORY_H
#define GMON_RUN_BASE_MEMORY_H

#include <stddef.h>

#include "base/exit_status.h"

void *xrealloc(void *memory, size_t size);

/* Returns zeroed memory. */
void *allocate(size_t size);

/* As sprintf, into memory that the caller frees. */
__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

#include "common/array.h"

#endif
