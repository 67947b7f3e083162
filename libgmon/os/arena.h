/* SPDX-License-Identifier: MIT */
/*
 * The private memory of the runtime.  Blocks never move and are never freed,
 * so lists of them can be read without a lock.  Hook path; never waits.
 */
#ifndef GMON_OS_ARENA_H
#define GMON_OS_ARENA_H

#include <stddef.h>

/* Blocks share no cache line, so threads do not slow each other down. */
#define GMON_ARENA_ALIGNMENT 64

/* Returns zeroed memory, or NULL. */
void *gmon_arena_new(size_t size);

#endif
