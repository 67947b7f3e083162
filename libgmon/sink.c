/* SPDX-License-Identifier: MIT */
#include "sink.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "kernel.h"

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

void gmon_sink_init(struct gmon_sink *sink, int fd)
{
	sink->fd = fd;
	sink->error = 0;
	sink->used = 0;
}

static void flush(struct gmon_sink *sink)
{
	if (!sink->error)
		sink->error = gmon_write_all(sink->fd, sink->buffer, sink->used);
	sink->used = 0;
}

static int move(struct gmon_sink *sink, off_t offset, int whence)
{
	flush(sink);

	long result = sink->error ? 0 : gmon_sys_seek(sink->fd, (uint64_t)offset, whence);

	if (result < 0)
		sink->error = (int)-result;
	return sink->error;
}

/* The size is at most that of the buffer. */
static char *make_room(struct gmon_sink *sink, size_t size)
{
	if (size > sizeof(sink->buffer) - sink->used)
		flush(sink);
	sink->used += size;
	return sink->buffer + sink->used - size;
}

void gmon_sink_put(struct gmon_sink *sink, const void *bytes, size_t size)
{
	memcpy(make_room(sink, size), bytes, size);
}

void gmon_sink_put_zeros(struct gmon_sink *sink, size_t size)
{
	/* The last byte is written, because a seek alone extends no file. */
	if (size > sizeof(sink->buffer)) {
		move(sink, (off_t)size - 1, SEEK_CUR);
		size = 1;
	}
	memset(make_room(sink, size), 0, size);
}

int gmon_sink_seek(struct gmon_sink *sink, off_t offset)
{
	return move(sink, offset, SEEK_SET);
}
