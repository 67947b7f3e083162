/* SPDX-License-Identifier: MIT */
#include "base/message.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "os/file.h"

void gmon_message(const char *format, ...)
{
	static char line[2 * PATH_MAX] = "libgmon: ", previous[sizeof(line)];
	size_t length = sizeof("libgmon: ") - 1;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(line + length, sizeof(line) - length - 1, format, arguments);
	va_end(arguments);
	/* A path or a setting must not break the line or drive the terminal. */
	for (; line[length]; length++)
		if ((unsigned char)line[length] < ' ')
			line[length] = '?';
	line[length++] = '\n';
	if (memcmp(line, previous, length) != 0 && gmon_error_output_write(line, length))
		memcpy(previous, line, length);
}
