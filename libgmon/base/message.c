/* SPDX-License-Identifier: MIT */
#include "base/message.h"

#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file_writer.h"
#include "os/file.h"

static gmon_file_status original;
static bool original_known;

void gmon_message_init(void)
{
	if (!original_known)
		gmon_fstat(STDERR_FILENO, &original);
	original_known = true;
}

/* A host that closed the descriptor may now have its data open under it. */
static bool stderr_is_safe(void)
{
	gmon_file_status now = { 0 };

	gmon_message_init();
	return gmon_fstat(STDERR_FILENO, &now) &&
	       (S_ISCHR(now.st_mode) ||
		(now.st_dev == original.st_dev && now.st_ino == original.st_ino));
}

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
	if (!memcmp(line, previous, length) || !stderr_is_safe())
		return;
	memcpy(previous, line, length);
	gmon_write_all(STDERR_FILENO, line, length);
}
