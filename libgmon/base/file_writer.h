/* SPDX-License-Identifier: MIT */
/*
 * Writing to a descriptor without stdio, and without the SIGPIPE or SIGXFSZ
 * that would end the host.  All of it needs the record lock, which blocks both.
 */
#ifndef GMON_BASE_FILE_WRITER_H
#define GMON_BASE_FILE_WRITER_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* These return 0 or an error number. */
int gmon_write_all(int fd, const void *bytes, size_t size);
int gmon_write_at(int fd, uint64_t offset, const void *bytes, size_t size);

/* Also the most that can be put at once. */
enum { GMON_FILE_WRITER_SIZE = 16 * 1024 };

/* A buffered file, in which long runs of zeros become holes. */
struct gmon_file_writer {
	int fd;
	int error; /* the first one; nothing is written after it */
	size_t used;
	char buffer[GMON_FILE_WRITER_SIZE];
};

void gmon_file_writer_init(struct gmon_file_writer *writer, int fd);
void gmon_file_writer_put(struct gmon_file_writer *writer, const void *bytes, size_t size);
void gmon_file_writer_put_zeros(struct gmon_file_writer *writer, size_t size);

/* Flushes and goes to that offset.  Returns 0 or the first error number. */
int gmon_file_writer_seek(struct gmon_file_writer *writer, off_t offset);

#endif
