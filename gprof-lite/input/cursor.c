/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/cursor.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/file_time.h"

#define OTHER_MACHINE_ADVICE "Name the executable that wrote this profile."

bool cursor_open(struct cursor *cursor, const char *path, struct target target)
{
	int fd = strcmp(path, "-") ? open(path, O_RDONLY) : dup(STDIN_FILENO);
	struct stat status;

	if (fd < 0)
		return false;

	bool is_file = !fstat(fd, &status) && S_ISREG(status.st_mode);

	*cursor = (struct cursor){
		.path = path,
		.target = target,
		.fd = fd,
		.size = is_file ? (uint64_t)status.st_size : UINT64_MAX,
		.modified = is_file ? modification_time(&status) : 0,
		.window = xmalloc(CURSOR_WINDOW),
	};
	return true;
}

void cursor_fini(struct cursor *cursor)
{
	if (cursor->window)
		close(cursor->fd);
	free(cursor->window);
}

bool cursor_rewind(struct cursor *cursor)
{
	cursor->offset = cursor->start = cursor->end = 0;
	return !lseek(cursor->fd, 0, SEEK_SET);
}

static void watch_line_ends(struct cursor *cursor, const uint8_t *bytes, size_t size)
{
	const uint8_t *end = bytes + size;

	for (const uint8_t *lf = bytes;
	     !cursor->saw_bare_lf && (lf = memchr(lf, '\n', (size_t)(end - lf))); lf++) {
		if ((lf > bytes ? lf[-1] : cursor->last_byte) == '\r')
			cursor->saw_crlf = true;
		else
			cursor->saw_bare_lf = true;
	}
	cursor->last_byte = end[-1];
}

static void refill(struct cursor *cursor, size_t wanted)
{
	cursor->end -= cursor->start;
	memmove(cursor->window, cursor->window + cursor->start, cursor->end);
	cursor->start = 0;
	while (cursor->end < wanted && !cursor->read_error) {
		uint8_t *free_space = cursor->window + cursor->end;
		ssize_t size = read(cursor->fd, free_space, CURSOR_WINDOW - cursor->end);

		if (size < 0)
			cursor->read_error = errno;
		if (size <= 0)
			return;
		watch_line_ends(cursor, free_space, (size_t)size);
		cursor->end += (size_t)size;
	}
}

size_t cursor_peek_buffered(struct cursor *cursor, size_t size, const uint8_t **bytes)
{
	if (cursor->end - cursor->start < size)
		refill(cursor, size);
	*bytes = cursor->window + cursor->start;
	return cursor->end - cursor->start;
}

size_t cursor_peek(struct cursor *cursor, size_t size, const uint8_t **bytes)
{
	size_t available = cursor_peek_buffered(cursor, size, bytes);

	return available < size ? available : size;
}

const uint8_t *cursor_take(struct cursor *cursor, size_t size)
{
	const uint8_t *bytes;

	if (cursor_peek(cursor, size, &bytes) < size)
		return NULL;
	cursor->start += size;
	cursor->offset += size;
	return bytes;
}

bool cursor_skip(struct cursor *cursor, uint64_t size)
{
	uint64_t unread = cursor->end - cursor->start;

	if (size > unread && cursor->size != UINT64_MAX && cursor_may_hold(cursor, size) &&
	    lseek(cursor->fd, (off_t)(size - unread), SEEK_CUR) >= 0) {
		cursor->start = cursor->end;
		cursor->offset += size;
		return true;
	}
	for (size_t piece; size; size -= piece) {
		piece = size < CURSOR_WINDOW ? (size_t)size : CURSOR_WINDOW;
		if (!cursor_take(cursor, piece))
			return false;
	}
	return true;
}

bool cursor_at_end(struct cursor *cursor)
{
	const uint8_t *bytes;

	return !cursor_peek(cursor, 1, &bytes);
}

bool cursor_may_hold(const struct cursor *cursor, uint64_t size)
{
	return cursor->offset <= cursor->size && size <= cursor->size - cursor->offset;
}

struct error *cursor_cut_short(const struct cursor *cursor, uint64_t offset, const char *part)
{
	return advise_fresh_profile(
		error_at(cursor->path, offset,
			 "the file is truncated: it ends inside %s; was the disk full, "
			 "or the copy or the program interrupted?",
			 part));
}

struct error *cursor_second_profile(const struct cursor *cursor, uint64_t offset)
{
	return error_advise(
		error_at(
			cursor->path, offset,
			"a second profile starts here; was monitor() called twice, or were two files joined?"),
		"To sum profiles, name each file.  A program built with gmon-cc may call monitor() at any time.");
}

struct error *cursor_other_byte_order(const struct cursor *cursor, uint64_t offset)
{
	return error_advise(
		error_at(
			cursor->path, offset,
			"this profile is from another program: its byte order is not the executable's"),
		OTHER_MACHINE_ADVICE);
}

struct error *cursor_other_address_size(const struct cursor *cursor, uint64_t offset)
{
	return error_advise(
		error_at(
			cursor->path, offset,
			"this profile is from another program: its addresses are not %u bits wide, as the executable's are",
			8 * cursor->target.address_size),
		OTHER_MACHINE_ADVICE);
}

struct error *advise_fresh_profile(struct error *error)
{
	return error_advise(error,
			    "Copy the file again, or run the program again for a fresh profile.");
}
