/* SPDX-License-Identifier: MIT */
/*
 * The file behind the record's memory.  After a failure, which gives one
 * message, memory stays as it is and the file grows no more.  All of it needs
 * the record lock.
 */
#ifndef GMON_RECORD_LIVE_FILE_H
#define GMON_RECORD_LIVE_FILE_H

#include <stddef.h>
#include <stdint.h>

/* Each writes the pages to the file, and then maps the file in their place. */
void gmon_live_file_create(void *pages, size_t size);
void gmon_live_file_extend(void *pages, size_t size, uint64_t offset);

/* NULL unless there is a file, and it has all that it was given. */
const char *gmon_live_file_path(void);

/* Removes the file.  The record's memory stays usable. */
void gmon_live_file_remove(void);

/* For the child of a fork. */
void gmon_live_file_forget(void);

#endif
