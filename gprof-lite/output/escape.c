/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/escape.h"

#include "base/memory.h"

/* Each of the special characters is written as its replacement, at the same position. */
static void print_replacing(struct printer *out, const char *text, const char *specials,
			    const char *const *replacements)
{
	AUTO(pointer) char *valid = text_make_printable(text_as_utf8(text));

	for (const char *at = valid; *at;) {
		size_t length = strcspn(at, specials);

		print_bytes(out, at, length);
		at += length;
		if (*at)
			print(out, replacements[strchr(specials, *at++) - specials]);
	}
}

void print_json_string(struct printer *out, const char *text)
{
	print(out, text ? "\"" : "null");
	if (!text)
		return;
	print_replacing(out, text, "\"\\<", (const char *const[]){ "\\\"", "\\\\", "\\u003c" });
	print(out, "\"");
}

void print_csv_cell(struct printer *out, const char *text)
{
	if (!text)
		return;

	char first = text[strspn(text, " ")];

	print(out, first && strchr("=+-@", first) ? "\"'" : "\"");
	print_replacing(out, text, "\"", (const char *const[]){ "\"\"" });
	print(out, "\"");
}

void print_dot_text(struct printer *out, const char *text)
{
	print_replacing(out, text, "\"\\&", (const char *const[]){ "\\\"", "\\\\", "&amp;" });
}

void print_plain_text(struct printer *out, const char *text, char separator)
{
	print_replacing(out, text, (const char[]){ separator, '\0' }, (const char *const[]){ ":" });
}
