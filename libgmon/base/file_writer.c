/* SPDX-License-Identifier: MIT */
#include "base/file_writer.h"

#include "os/file.h"
#include <string.h>

void gmon_file_writer_init(struct gmon_file_writer *writer, int fd)
{
	writer->fd = fd;
	writer->error = 0;
	writer->offset = 0;
	writer->used = 0;
}

int gmon_file_writer_seek(struct gmon_file_writer *writer, uint64_t offset)
{
	if (!writer->error && writer->used)
		writer->error = gmon_write_at(writer->fd, writer->offset, writer->buffer,
					      writer->used);
	writer->offset = offset;
	writer->used = 0;
	return writer->error;
}

static void flush_and_skip(struct gmon_file_writer *writer, size_t size)
{
	gmon_file_writer_seek(writer, writer->offset + writer->used + size);
}

/* The size is at most that of the buffer. */
static char *make_room(struct gmon_file_writer *writer, size_t size)
{
	if (size > sizeof(writer->buffer) - writer->used)
		flush_and_skip(writer, 0);
	writer->used += size;
	return writer->buffer + writer->used - size;
}

void gmon_file_writer_put(struct gmon_file_writer *writer, const void *bytes, size_t size)
{
	memcpy(make_room(writer, size), bytes, size);
}

void gmon_file_writer_put_zeros(struct gmon_file_writer *writer, size_t size)
{
	/* The last byte is written, because a seek alone extends no file. */
	if (size > sizeof(writer->buffer)) {
		flush_and_skip(writer, size - 1);
		size = 1;
	}
	memset(make_room(writer, size), 0, size);
}
