/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Errors, which modules return and main prints. */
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

/* Its file, offset and cause on one line, for the caller to free. */
char *error_describe(const struct error *error);

void error_free(struct error *error);

#endif
