/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/text.h"

#include <string.h>

size_t text_printable_length(const char *text)
{
	size_t length = 0;

	while ((unsigned char)text[length] >= ' ' && text[length] != '\x7f')
		length++;
	return length;
}

char *text_make_printable(char *text)
{
	for (char *c = text; *(c += text_printable_length(c));)
		*c = '?';
	return text;
}

bool text_starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

size_t text_bom_size(const char *text)
{
	static const char bom[] = "\xef\xbb\xbf";

	return text_starts_with(text, bom) ? strlen(bom) : 0;
}
