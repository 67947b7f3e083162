/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Buffered output, with the few conversions that tables need.  Not stdio, whose
 * printf would take most of the time of a large report.
 */
#ifndef OUTPUT_PRINTER_H
#define OUTPUT_PRINTER_H

#include <stdbool.h>
#include <string.h>

#include "base/error.h"

enum { PRINTER_BUFFER_SIZE = 64 * 1024, PRINTER_FIELD_SIZE = 32 };

struct printer {
	int fd;
	int error_number; /* of the first write that failed */
	uint64_t flushed;
	size_t used;
	char buffer[PRINTER_BUFFER_SIZE];
};

/* A printer that only counts its bytes; for the caller to free. */
struct printer *printer_new_byte_counter(void);

/* Returns whether every write so far has succeeded. */
bool printer_flush(struct printer *out);

static inline uint64_t printer_position(const struct printer *out)
{
	return out->flushed + out->used;
}

void print_large(struct printer *out, const void *bytes, size_t size);

static inline void print_bytes(struct printer *out, const void *bytes, size_t size)
{
	if (size > PRINTER_BUFFER_SIZE - out->used) {
		print_large(out, bytes, size);
		return;
	}
	memcpy(out->buffer + out->used, bytes, size);
	out->used += size;
}

static inline void print(struct printer *out, const char *text)
{
	print_bytes(out, text, strlen(text));
}

/* For names and paths, whose control characters could forge lines. */
void print_printable(struct printer *out, const char *text);

/* Where a whole field may be written: a fixed size is the quickest to fill. */
static inline char *printer_room(struct printer *out)
{
	if (out->used > PRINTER_BUFFER_SIZE - PRINTER_FIELD_SIZE)
		printer_flush(out);
	return out->buffer + out->used;
}

void print_many_spaces(struct printer *out, int64_t count);

static inline void print_spaces(struct printer *out, int64_t count)
{
	if (count < 0 || count > PRINTER_FIELD_SIZE) {
		print_many_spaces(out, count);
		return;
	}
	memset(printer_room(out), ' ', PRINTER_FIELD_SIZE);
	out->used += (size_t)count;
}

static inline int count_digits(uint64_t number)
{
	int digits = 1;

	for (; number >= 10000; number /= 10000)
		digits += 4;
	return digits + (number >= 10) + (number >= 100) + (number >= 1000);
}

/* As %*lu, where a negative width aligns to the left.  It is at most a field. */
void print_count(struct printer *out, int width, uint64_t count);

/* As %*.*f, with at most 4 decimals. */
void print_decimal(struct printer *out, int width, int decimals, double value);

/* The same after a space, so that a value that is too wide does not touch the one before. */
static inline void print_column(struct printer *out, int width, int decimals, double value)
{
	print(out, " ");
	print_decimal(out, width, decimals, value);
}

PRINTF_LIKE(2) void print_format(struct printer *out, const char *format, ...);

#endif
