/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Small things about strings. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>

#define PRINTF_LIKE(n) __attribute__((format(printf, n, (n) + 1)))

/* For the caller to free.  Not libiberty's xasprintf, which crashes on %zu. */
PRINTF_LIKE(1) char *text_format(const char *format, ...);
__attribute__((format(printf, 1, 0))) char *text_vformat(const char *format, va_list arguments);

/* For the caller to free.  Not libiberty's xstrndup, which reads up to a NUL. */
char *text_copy_at_most(const char *text, size_t size);

/* The path's directory, which is empty or ends with a slash; for the caller to free. */
char *text_directory_of(const char *path);

/* Returns the length of the text up to its first control character. */
size_t text_printable_length(const char *text);

/* Replaces control characters, which could forge lines; returns the text. */
char *text_make_printable(char *text);

/* A copy with U+FFFD for each byte that is not valid UTF-8; for the caller to free. */
char *text_as_utf8(const char *text);

static inline bool text_continues_character(char byte)
{
	return (byte & 0xc0) == 0x80;
}

/* Returns the length of as many whole characters of UTF-8 as fit in the size. */
size_t text_length_within(const char *text, size_t size);

bool text_starts_with(const char *text, const char *prefix);

/* Whether the pattern is the text, or a glob that matches it. */
bool text_fits(const char *pattern, const char *text);

/* Returns the size of the UTF-8 byte order mark that the text starts with, or 0. */
size_t text_bom_size(const char *text);

/* As strsep, which POSIX lacks: cuts the first field off.  After the last, the rest is NULL. */
char *text_take_field(char **rest, char separator);

#endif
