/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Notes tell the user what a report does not show, such as a missing library.  Unlike an error, a
 * note never stops the work.  Modules add to a list that their caller passes down, and only cli/
 * prints it.
 *
 * A note changes what the user should believe about the report, so a healthy run has next to none.
 * Whatever is merely true is a remark, which only --verbose prints.
 */
#ifndef BASE_NOTES_H
#define BASE_NOTES_H

#include "base/counter.h"
#include "base/error.h"
#include "base/strings.h"

struct note {
	const char *text;
	const char *subject; /* or NULL */
	bool is_needed; /* it is no mere remark */
	bool is_printed;
};

/* All zero is empty.  The list owns its texts, has each once, and has the oldest first. */
struct notes {
	struct note *items;
	size_t length, capacity;
	struct strings texts;
	struct counter positions; /* of the texts */
	const char *subject; /* of each new note, or NULL; it must outlive the list */
	bool prints_remarks;
};

PRINTF_LIKE(2) void note(struct notes *notes, const char *format, ...);
PRINTF_LIKE(2) void remark(struct notes *notes, const char *format, ...);

/* A note if it is needed, and else a remark. */
PRINTF_LIKE(3) void note_if(bool is_needed, struct notes *notes, const char *format, ...);

/* Turns an error that does not stop the report into a note.  The caller still owns the error. */
void note_error(struct notes *notes, const struct error *error, const char *consequence);

/* Its text, after its subject; for the caller to free. */
char *note_sentence(const struct note *note);

/* Writes the notes that the user has not seen yet to standard error. */
void notes_print(struct notes *notes);

void notes_fini(struct notes *notes);

#endif
