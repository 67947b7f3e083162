/* SPDX-License-Identifier: MIT */
/*
 * Copies the live record into its final form, which has no empty room and has a check of each
 * chunk.  All of it needs the record lock.
 */
#ifndef GMON_WRITE_FINAL_RECORD_H
#define GMON_WRITE_FINAL_RECORD_H

#include "base/file_writer.h"
#include "common/format/record.h"
#include "record/collector.h"

enum { GMON_LARGEST_FINAL_CHUNK = GMON_FILE_WRITER_SIZE };

/* The file is new, or has the blocks, which may be NULL.  Returns 0 or an error number. */
int gmon_final_record_write(int fd, uint64_t profile_id, const struct gmon_block_source *blocks);

/* The rest are for a collector's write. */

/* Copies all chunks of a kind. */
void gmon_final_record_copy(enum gmon_chunk_kind kind);

/* The same for the chunks of a gmon_chunk_list, without the unused items at its end. */
void gmon_final_record_copy_list(enum gmon_chunk_kind kind, size_t item_size);

/* Adds a chunk with this content, which must not change meanwhile. */
void gmon_final_record_add(enum gmon_chunk_kind kind, const void *content, size_t size);

#endif
