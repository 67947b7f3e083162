/* SPDX-License-Identifier: GPL-3.0-or-later */
/* A text file as editors save it: with any line ends, and perhaps a BOM. */
#ifndef BASE_TEXT_FILE_H
#define BASE_TEXT_FILE_H

#include <stdio.h>

#include "base/error.h"

/* All zero is closed.  It owns its text, but not its path. */
struct text_file {
	const char *path;
	char *text, *next;
	uint32_t line_number; /* of the line last taken */
};

struct error *text_file_open(struct text_file *file, const char *path);
void text_file_fini(struct text_file *file);

/* Gives fewer bytes than it is asked for only at the end, or after a failure. */
typedef size_t text_source(void *stream, char *bytes, size_t size);

/* In place of opening it.  The caller sets the path, and checks the stream for a failure. */
struct error *text_file_read(struct text_file *file, text_source *source, void *stream,
			     unsigned most_megabytes);

/* The next line without its end, or NULL.  It lasts as long as the file. */
char *text_file_line(struct text_file *file);

#endif
