/* SPDX-License-Identifier: MIT */
#include "common/settings/value.h"

#include <string.h>
#include <strings.h>

int gmon_value_word(const char *value, const char *const *words)
{
	for (int i = 0; words[i]; i++)
		if (!strcasecmp(value, words[i]))
			return i;
	return -1;
}

bool gmon_value_switch(const char *value, bool *on)
{
	static const char *const words[] = { "off", "on",    "0",    "1", "no",
					     "yes", "false", "true", NULL };
	int position = gmon_value_word(value, words);

	*on = position % 2;
	return position >= 0;
}

bool gmon_value_path(const char *value, char *path, size_t size)
{
	return memccpy(path, value, '\0', size);
}

/* This cannot use strtod, because the runtime has no floating point. */
bool gmon_value_quantity(const char *value, const struct gmon_unit *units, uint64_t *quantity)
{
	enum { MOST_DIGITS = 18 };
	uint64_t digits = 0, divisor = 1;
	bool has_point = false;
	int count = 0;

	for (; (*value >= '0' && *value <= '9') || (*value == '.' && !has_point); value++) {
		if (*value == '.') {
			has_point = true;
			continue;
		}
		digits = 10 * digits + (uint64_t)(*value - '0');
		divisor *= has_point ? 10 : 1;
		count++;
	}
	value += *value == ' ';
	while (units->name && strcasecmp(value, units->name) != 0)
		units++;
	if (!count || count > MOST_DIGITS || !units->name ||
	    __builtin_mul_overflow(digits, units->size, quantity))
		return false;
	*quantity /= divisor;
	return true;
}

bool gmon_value_whole(const char *value, uint64_t least, uint64_t most, uint64_t *number)
{
	static const struct gmon_unit none[] = { { "", 1 }, { NULL, 0 } };

	return !strchr(value, '.') && gmon_value_quantity(value, none, number) &&
	       *number >= least && *number <= most;
}
