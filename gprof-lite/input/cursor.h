/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The one way in which profiles are read: forwards, so that pipes work too. */
#ifndef INPUT_CURSOR_H
#define INPUT_CURSOR_H

#include "base/error.h"
#include "input/profile.h"

enum { CURSOR_WINDOW = 64 * 1024 };

struct cursor {
	const char *path;
	struct target target;
	int fd;
	uint64_t offset;
	uint64_t size; /* UINT64_MAX when it is not known */
	int64_t modified;
	int read_error;
	/* Of the bytes read so far, to tell a text-mode transfer. */
	bool saw_crlf, saw_bare_lf;
	uint8_t last_byte;
	size_t start, end; /* the unread part of the window */
	uint8_t *window;
};

/* "-" is standard input.  On failure errno tells why. */
bool cursor_open(struct cursor *cursor, const char *path, struct target target);
void cursor_fini(struct cursor *cursor);

/*
 * Points *bytes at up to size bytes, at most CURSOR_WINDOW, without moving on.
 * There are fewer only at the end of the file.  Valid until the next call.
 */
size_t cursor_peek(struct cursor *cursor, size_t size, const uint8_t **bytes);

/* As cursor_peek, but moves on; NULL unless all the bytes are there. */
const uint8_t *cursor_take(struct cursor *cursor, size_t size);

bool cursor_at_end(struct cursor *cursor);

/* False if the file is known to have fewer bytes left. */
bool cursor_may_hold(const struct cursor *cursor, uint64_t size);

/* A number in the target's byte order, after which *bytes is left. */
uint64_t cursor_decode(const struct cursor *cursor, const uint8_t **bytes,
		       unsigned size);
uint64_t cursor_decode_address(const struct cursor *cursor,
			       const uint8_t **bytes);

/* The error for a file that ends inside the part that starts at the offset. */
struct error *cursor_cut_short(const struct cursor *cursor, uint64_t offset,
			       const char *part);

/* Adds the advice that suits any damaged file. */
struct error *advise_fresh_profile(struct error *error);

#endif
