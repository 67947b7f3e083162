/* SPDX-License-Identifier: MIT */
#include "base/file_writer.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "os/linux/kernel.h"

/* Takes back a signal that our write raised, but never one of the host's. */
static void discard_signal(int signal, gmon_sigset pending_before)
{
	gmon_sigset set = GMON_SIGNAL_BIT(signal);
	gmon_timespec no_wait = { 0 };

	if (!(pending_before & set))
		GMON_SYSCALL(rt_sigtimedwait, &set, 0, &no_wait, sizeof(set));
}

int gmon_write_all(int fd, const void *bytes, size_t size)
{
	gmon_sigset pending = 0;

	GMON_SYSCALL(rt_sigpending, &pending, sizeof(pending), 0, 0);
	for (size_t done = 0; done < size;) {
		long result = GMON_SYSCALL(write, fd, (const char *)bytes + done, size - done, 0);

		if (result == -EPIPE)
			discard_signal(SIGPIPE, pending);
		if (result == -EFBIG)
			discard_signal(SIGXFSZ, pending);
		if (result <= 0)
			return result ? (int)-result : EIO;
		done += (size_t)result;
	}
	return 0;
}

int gmon_write_at(int fd, uint64_t offset, const void *bytes, size_t size)
{
	long result = gmon_sys_seek(fd, offset, SEEK_SET);

	return result < 0 ? (int)-result : gmon_write_all(fd, bytes, size);
}

void gmon_file_writer_init(struct gmon_file_writer *writer, int fd)
{
	writer->fd = fd;
	writer->error = 0;
	writer->used = 0;
}

static void flush(struct gmon_file_writer *writer)
{
	if (!writer->error)
		writer->error = gmon_write_all(writer->fd, writer->buffer, writer->used);
	writer->used = 0;
}

static int move(struct gmon_file_writer *writer, off_t offset, int whence)
{
	flush(writer);

	long result = writer->error ? 0 : gmon_sys_seek(writer->fd, (uint64_t)offset, whence);

	if (result < 0)
		writer->error = (int)-result;
	return writer->error;
}

/* The size is at most that of the buffer. */
static char *make_room(struct gmon_file_writer *writer, size_t size)
{
	if (size > sizeof(writer->buffer) - writer->used)
		flush(writer);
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
		move(writer, (off_t)size - 1, SEEK_CUR);
		size = 1;
	}
	memset(make_room(writer, size), 0, size);
}

int gmon_file_writer_seek(struct gmon_file_writer *writer, off_t offset)
{
	return move(writer, offset, SEEK_SET);
}
