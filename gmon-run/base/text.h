/* SPDX-License-Identifier: MIT */
/* Small helpers for strings. */
#ifndef GMON_RUN_BASE_TEXT_H
#define GMON_RUN_BASE_TEXT_H

#include <stdbool.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* A growing array of strings. */
struct texts {
	char **items;
	size_t length, capacity;
};

#endif
