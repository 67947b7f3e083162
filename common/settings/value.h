/* SPDX-License-Identifier: MIT */
/* The kinds of value that settings have.  Letter case never matters. */
#ifndef GMON_SETTINGS_VALUE_H
#define GMON_SETTINGS_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns the value's position in a list that ends with NULL, or -1. */
int gmon_value_word(const char *value, const char *const *words);

/* Each fails if the value is none of its kind. */

bool gmon_value_switch(const char *value, bool *on);
bool gmon_value_path(const char *value, char *path, size_t size);

struct gmon_unit {
	const char *name; /* NULL ends a list */
	uint64_t size;
};

/* Reads a decimal number and a unit, as in 1.5M.  The product is rounded down. */
bool gmon_value_quantity(const char *value, const struct gmon_unit *units, uint64_t *quantity);
bool gmon_value_whole(const char *value, uint64_t least, uint64_t most, uint64_t *number);

#endif
