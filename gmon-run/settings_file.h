/* SPDX-License-Identifier: MIT */
/* A file of lines with NAME or NAME = VALUE, and comments that start with #. */
#ifndef GMON_RUN_SETTINGS_FILE_H
#define GMON_RUN_SETTINGS_FILE_H

#include <stddef.h>

struct setting {
	const char *name, *value; /* the latter may be NULL; both last for good */
	unsigned line;
};

struct settings_file {
	struct setting *items;
	size_t length, capacity;
};

/* Ends the program with a message if the file cannot be read. */
struct settings_file settings_file_read(const char *path);

#endif
