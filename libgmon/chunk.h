/* SPDX-License-Identifier: MIT */
/*
 * The one source of table memory.  Chunks never move and are never freed, so a
 * hook that was interrupted can always finish.  Hook path; never waits.
 */
#ifndef GMON_CHUNK_H
#define GMON_CHUNK_H

#include <stddef.h>

/* Chunks share no cache line, so threads do not slow each other down. */
#define GMON_CHUNK_ALIGNMENT 64

/* Zeroed memory, or NULL. */
void *gmon_chunk_new(size_t size);

#endif
