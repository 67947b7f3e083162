/* SPDX-License-Identifier: MIT */
/*
 * Writing to a descriptor without stdio, and without the SIGPIPE or SIGXFSZ
 * that would end the host.  All of it needs the latch, which blocks both.
 */
#ifndef GMON_SINK_H
#define GMON_SINK_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/* These return 0 or an error number. */
int gmon_write_all(int fd, const void *bytes, size_t size);
int gmon_write_at(int fd, uint64_t offset, const void *bytes, size_t size);

/* Also the most that can be put at once. */
enum { GMON_SINK_SIZE = 16 * 1024 };

/* A buffered file, in which long runs of zeros become holes. */
struct gmon_sink {
	int fd;
	int error; /* the first one; nothing is written after it */
	size_t used;
	char buffer[GMON_SINK_SIZE];
};

void gmon_sink_init(struct gmon_sink *sink, int fd);
void gmon_sink_put(struct gmon_sink *sink, const void *bytes, size_t size);
void gmon_sink_put_zeros(struct gmon_sink *sink, size_t size);

/* Flushes and goes to that offset.  Returns 0 or the first error number. */
int gmon_sink_seek(struct gmon_sink *sink, off_t offset);

#endif
