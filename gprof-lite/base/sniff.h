/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Tells what a file is from its first bytes, so that an error can say so. */
#ifndef BASE_SNIFF_H
#define BASE_SNIFF_H

#include <stddef.h>
#include <stdint.h>

#define EXECUTABLE_FIRST                                                                           \
	"Name the executable first and its profiles after it: gprof-lite prog gmon.out."

enum { SNIFF_SIZE = 256 };

enum file_kind {
	FILE_UNKNOWN,
	FILE_EMPTY,
	FILE_PROFILE,
	FILE_RECORD,
	FILE_EXECUTABLE,
	FILE_SCRIPT,
	FILE_TEXT,
	FILE_OTHER,
};

struct file_type {
	enum file_kind kind;
	const char *description; /* as it follows "this is" */
	const char *advice; /* for someone who gave it as a profile */
};

const struct file_type *sniff(const uint8_t *bytes, size_t size);

/* The same for a regular file.  One that cannot be read counts as empty. */
const struct file_type *file_type_of(const char *path);

#endif
