/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one way in which profiles are read: forwards, so that pipes work too. */
#ifndef INPUT_CURSOR_H
#define INPUT_CURSOR_H

#include "base/bytes.h"
#include "base/error.h"
#include "input/classic_file.h"

enum { CURSOR_WINDOW = 64 * 1024, WORD_SIZE = 4 };

struct cursor {
	const char *path;
	struct target target;
	int fd;
	uint64_t offset;
	uint64_t size; /* UINT64_MAX when it is not known */
	double modified;
	int read_error;
	/* These describe the bytes read so far, to tell a file that was copied in text mode. */
	bool saw_crlf, saw_bare_lf;
	uint8_t last_byte;
	size_t start, end; /* the unread part of the window */
	uint8_t *window;
};

/* "-" is standard input.  On failure errno tells why. */
bool cursor_open(struct cursor *cursor, const char *path, struct target target);
void cursor_fini(struct cursor *cursor);

/* Fails for a pipe. */
bool cursor_rewind(struct cursor *cursor);

/*
 * Points *bytes at up to size bytes, at most CURSOR_WINDOW, without moving on.
 * There are fewer only at the end of the file.  Valid until the next call.
 */
size_t cursor_peek(struct cursor *cursor, size_t size, const uint8_t **bytes);

/* The same, with any further bytes that have already been read. */
size_t cursor_peek_buffered(struct cursor *cursor, size_t size, const uint8_t **bytes);

/* As cursor_peek, but moves on; NULL unless all the bytes are there. */
const uint8_t *cursor_take(struct cursor *cursor, size_t size);

/* Fails if the file ends first. */
bool cursor_skip(struct cursor *cursor, uint64_t size);

bool cursor_at_end(struct cursor *cursor);

/* False if the file is known to have fewer bytes left. */
bool cursor_may_hold(const struct cursor *cursor, uint64_t size);

/* Decodes a number in the target's byte order, and moves *bytes past it. */
static inline uint64_t cursor_decode(const struct cursor *cursor, const uint8_t **bytes,
				     unsigned size)
{
	*bytes += size;
	return bytes_load(*bytes - size, size, cursor->target.big_endian);
}

static inline uint64_t cursor_decode_address(const struct cursor *cursor, const uint8_t **bytes)
{
	return cursor_decode(cursor, bytes, cursor->target.address_size);
}

/* The error for a file that ends inside the part that starts at the offset. */
struct error *cursor_cut_short(const struct cursor *cursor, uint64_t offset, const char *part);

/* The errors for a file that is two in one, and for one of another machine. */
struct error *cursor_second_profile(const struct cursor *cursor, uint64_t offset);
struct error *cursor_other_byte_order(const struct cursor *cursor, uint64_t offset);
struct error *cursor_other_address_size(const struct cursor *cursor, uint64_t offset);

/* Adds the advice that suits any damaged file. */
struct error *advise_fresh_profile(struct error *error);

#endif
