/* SPDX-License-Identifier: MIT */
/* Buffered writing without stdio.  It needs the record lock, as gmon_write_at does. */
#ifndef GMON_BASE_FILE_WRITER_H
#define GMON_BASE_FILE_WRITER_H

#include <stddef.h>
#include <stdint.h>

/* The size of the buffer, which is also the most that can be put at once. */
enum { GMON_FILE_WRITER_SIZE = 16 * 1024 };

struct gmon_file_writer {
	int fd;
	int error; /* the first one; nothing is written after it */
	uint64_t offset; /* where the buffer belongs in the file */
	size_t used;
	char buffer[GMON_FILE_WRITER_SIZE];
};

/* Writing starts at the start of the file. */
void gmon_file_writer_init(struct gmon_file_writer *writer, int fd);
void gmon_file_writer_put(struct gmon_file_writer *writer, const void *bytes, size_t size);

/* Takes any size.  A long run of zeros becomes a hole in the file. */
void gmon_file_writer_put_zeros(struct gmon_file_writer *writer, size_t size);

/* Flushes the buffer and goes to the offset.  Returns 0 or the first error number. */
int gmon_file_writer_seek(struct gmon_file_writer *writer, uint64_t offset);

#endif
