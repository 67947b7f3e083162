/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Notes tell the user what a report does not show, such as a missing library.  Unlike an error, a
 * note never stops the work.  Modules add to a list that their caller passes down, and only cli/
 * prints it.
 */
#ifndef BASE_NOTES_H
#define BASE_NOTES_H

#include "base/error.h"

/* All zero is empty.  The list owns its texts, and has the oldest first. */
struct notes {
	char **items;
	size_t length, capacity;
	size_t printed; /* how many of them the user has seen */
	const char *subject; /* unless it is NULL, each new note starts with it */
};

PRINTF_LIKE(2) void note(struct notes *notes, const char *format, ...);

/* Turns an error that does not stop the report into a note.  The caller still owns the error. */
void note_error(struct notes *notes, const struct error *error, const char *consequence);

/* Writes the notes that the user has not seen yet to standard error. */
void notes_print(struct notes *notes);

void notes_fini(struct notes *notes);

#endif
