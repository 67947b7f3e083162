/* SPDX-License-Identifier: MIT */
/* The result of reading a symbol, and how the readers of each language add to it. */
#ifndef GMON_NAMES_NAME_TEXT_H
#define GMON_NAMES_NAME_TEXT_H

#include <stdbool.h>
#include <string.h>

enum { GMON_SOURCE_NAME_SIZE = 1024 };

struct gmon_source_name {
	char text[GMON_SOURCE_NAME_SIZE];
	size_t length;
	bool is_incomplete; /* the text is only its start: it is malformed, or too long */
	bool lacks_type; /* it has "operator {type}" for a conversion to a longer type */
};

static inline void gmon_name_clear(struct gmon_source_name *name)
{
	name->text[0] = '\0';
	name->length = 0;
	name->is_incomplete = name->lacks_type = false;
}

static inline void gmon_name_append(struct gmon_source_name *name, const char *text, size_t length)
{
	if (name->is_incomplete || length >= sizeof(name->text) - name->length) {
		name->is_incomplete = true;
		return;
	}
	memcpy(name->text + name->length, text, length);
	name->length += length;
	name->text[name->length] = '\0';
}

#endif
