/* SPDX-License-Identifier: MIT */
/*
 * The memory of the record: a list of chunks that lies in the live file where
 * one can be had.  Chunks never move and are never freed, so a hook that was
 * interrupted can always finish.  All of it needs the record lock.
 */
#ifndef GMON_RECORD_CHUNKS_H
#define GMON_RECORD_CHUNKS_H

#include "common/format/record.h"

/*
 * Adds a chunk that starts with the given bytes and has zeros up to the size.
 * It shares no cache line with another.  NULL when memory runs out.
 */
void *gmon_chunks_add(enum gmon_chunk_kind kind, const void *start, size_t start_size, size_t size);

/* Moves all chunks into a new live file.  Counts that change meanwhile may be lost. */
void gmon_chunks_persist(void);

typedef void gmon_chunk_visitor(void *content, size_t size, void *argument);

/* Visits the chunks of a kind, oldest first.  A chunk's size may be more than was asked for. */
void gmon_chunks_visit(enum gmon_chunk_kind kind, gmon_chunk_visitor *visit, void *argument);

/* For the child of a fork: lets go of the parent's file, and starts with no chunks. */
void gmon_chunks_abandon(void);

#endif
