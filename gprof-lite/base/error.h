/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Errors, which modules return and main prints, and notes, which never stop. */
#ifndef BASE_ERROR_H
#define BASE_ERROR_H

#include <stdint.h>

#include "base/text.h"

/* Owns its strings.  A function that may fail returns NULL on success. */
struct error {
	char *path; /* or NULL */
	int64_t offset; /* or -1 */
	char *cause;
	char *advice; /* what to do, or NULL */
};

PRINTF_LIKE(2)
struct error *error_new(const char *path, const char *format, ...);
PRINTF_LIKE(3)
struct error *error_at(const char *path, uint64_t offset, const char *format, ...);

/* Sets the advice, and returns the same error. */
PRINTF_LIKE(2)
struct error *error_advise(struct error *error, const char *format, ...);

void error_print(const struct error *error);

/* For one that does not stop the report. */
void error_note(const struct error *error, const char *consequence);

void error_free(struct error *error);

/* A line on standard error about something that the report does not show. */
PRINTF_LIKE(1) void note(const char *format, ...);

/* Later notes start with it, until it is NULL again.  It is not copied. */
void notes_set_subject(const char *subject);

/* Those that have been written, or the first and last of many, for a report that is read elsewhere.
 */
const struct notes {
	char **items;
	size_t length, capacity;
} * notes_so_far(void);

#endif
