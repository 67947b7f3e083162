/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Compact JSON, written as it is made.  A key is NULL for an item of a list. */
#ifndef OUTPUT_JSON_WRITER_H
#define OUTPUT_JSON_WRITER_H

#include "base/memory.h"
#include "output/printer.h"

struct json_writer {
	struct printer *out;
	bool needs_comma;
	size_t longest_name; /* in bytes */
	size_t cut_names;
};

/* The bracket is [ or {, and ] or }. */
void json_open(struct json_writer *json, const char *key, char bracket);
void json_close(struct json_writer *json, char bracket);

/* Rounded to a whole number. */
void json_put_number(struct json_writer *json, const char *key, double number);
void json_put_flag(struct json_writer *json, const char *key, bool flag);
void json_put_text(struct json_writer *json, const char *key, const char *text);

/* A text that loses its middle if it is too long. */
void json_put_name(struct json_writer *json, const char *key, const char *name);

/* A list with one value for each item; the kind is number, text or name. */
#define JSON_COLUMN(json, key, kind, item, array, value)                                           \
	do {                                                                                       \
		json_open(json, key, '[');                                                         \
		FOR_EACH (item, array)                                                             \
			json_put_##kind(json, NULL, value);                                        \
		json_close(json, ']');                                                             \
	} while (0)

#endif
