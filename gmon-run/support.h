/* SPDX-License-Identifier: MIT */
/* What all of gmon-run uses.  When memory runs out, it ends with a message. */
#ifndef GMON_RUN_SUPPORT_H
#define GMON_RUN_SUPPORT_H

#include "config.h"

#include <err.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

void *xrealloc(void *memory, size_t size);

#include "common/array.h"

/* As with env and timeout, since any lower status may be the program's. */
enum { EXIT_OWN_FAILURE = 125, EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* For the caller to free. */
__attribute__((format(printf, 1, 2))) char *formatted(const char *format, ...);

/* Zeroed. */
void *allocate(size_t size);

static inline bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

struct texts {
	char **items;
	size_t length, capacity;
};

#endif
