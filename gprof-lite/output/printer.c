/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/printer.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"

struct printer *printer_new_byte_counter(void)
{
	struct printer *byte_counter = XCNEW(struct printer);

	byte_counter->error_number = EBADF;
	return byte_counter;
}

bool printer_flush(struct printer *out)
{
	for (size_t done = 0; done < out->used && !out->error_number;) {
		ssize_t size = write(out->fd, out->buffer + done, out->used - done);

		if (size < 0)
			out->error_number = errno;
		else
			done += (size_t)size;
	}
	out->flushed += out->used;
	out->used = 0;
	return !out->error_number;
}

void print_large(struct printer *out, const void *bytes, size_t size)
{
	for (size_t done = 0; done < size; done += out->used) {
		printer_flush(out);
		out->used = size - done < PRINTER_BUFFER_SIZE ? size - done : PRINTER_BUFFER_SIZE;
		memcpy(out->buffer, (const char *)bytes + done, out->used);
	}
}

void print_printable(struct printer *out, const char *text)
{
	for (;; text++) {
		size_t length = text_printable_length(text);

		print_bytes(out, text, length);
		text += length;
		if (!*text)
			return;
		print(out, "?");
	}
}

void print_many_spaces(struct printer *out, int64_t count)
{
	for (; count > 0; count -= PRINTER_FIELD_SIZE) {
		memset(printer_room(out), ' ', PRINTER_FIELD_SIZE);
		out->used += count < PRINTER_FIELD_SIZE ? (size_t)count : PRINTER_FIELD_SIZE;
	}
}

/* Prints the number with a point before its last digits. */
static inline void print_digits(struct printer *out, int width, int decimals, uint64_t number)
{
	int digits = count_digits(number);
	int length = decimals ? (digits > decimals ? digits : decimals + 1) + 1 : digits;
	char *field = printer_room(out), *start = field + (width > length ? width - length : 0),
	     *at = start + length;

	memset(field, ' ', PRINTER_FIELD_SIZE);
	for (int i = 0; i < decimals; i++, number /= 10)
		*--at = (char)('0' + number % 10);
	if (decimals)
		*--at = '.';
	for (; at > start; number /= 10)
		*--at = (char)('0' + number % 10);
	out->used += (size_t)(abs(width) > length ? abs(width) : length);
}

void print_count(struct printer *out, int width, uint64_t count)
{
	print_digits(out, width, 0, count);
}

void print_decimal(struct printer *out, int width, int decimals, double value)
{
	static const double scales[] = { 1, 10, 100, 1000, 10000 };
	double scaled = value * scales[decimals];

	/* Most of the times in a large report are this. */
	if (decimals == 2 && value >= 0 && value < 0.005) {
		print_spaces(out, width - 4);
		print(out, "0.00");
		return;
	}
	if (scaled >= 0 && scaled < UINT32_MAX) {
		uint64_t whole = (uint64_t)scaled;
		double fraction = scaled - (double)whole;

		/* Near a tie, the rounding of the product could decide. */
		if (fraction < 0.4999 || fraction > 0.5001) {
			print_digits(out, width, decimals, whole + (fraction > 0.5));
			return;
		}
	}
	print_format(out, "%*.*f", width, decimals, value);
}

void print_format(struct printer *out, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	AUTO(pointer) char *text = text_vformat(format, arguments);

	va_end(arguments);
	print(out, text);
}
