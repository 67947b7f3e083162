/* SPDX-License-Identifier: MIT */
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>

static void *or_fail(void *memory)
{
	if (!memory)
		errx(EXIT_OWN_FAILURE, "out of memory");
	return memory;
}

void *xrealloc(void *memory, size_t size)
{
	return or_fail(realloc(memory, size + !size));
}

void *allocate(size_t size)
{
	return or_fail(calloc(1, size + !size));
}

char *formatted(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	return or_fail(text);
}
