/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/text.h"

#include <fnmatch.h>
#include <iconv.h>
#include <stdint.h>
#include <stdio.h>

#include "base/memory.h"

char *text_vformat(const char *format, va_list arguments)
{
	char *text;

	if (vasprintf(&text, format, arguments) < 0)
		xmalloc_failed(strlen(format));
	return text;
}

char *text_format(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);

	char *text = text_vformat(format, arguments);

	va_end(arguments);
	return text;
}

char *text_copy_at_most(const char *text, size_t size)
{
	size_t length = strnlen(text, size);

	return xmemdup(text, length, length + 1);
}

char *text_directory_of(const char *path)
{
	return xstrndup(path, (size_t)(lbasename(path) - path));
}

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

char *text_as_utf8(const char *text)
{
	static const char replacement[] = "\xef\xbf\xbd";
	static iconv_t decoder;
	size_t left = strlen(text), room = 4 * left + 4;
	char *valid = xmalloc(room), *end = valid, *at = (char *)(uintptr_t)text;

	if (!decoder && (decoder = iconv_open("WCHAR_T", "UTF-8")) == (iconv_t)-1)
		xmalloc_failed(sizeof(decoder));
	while (left) {
		const char *start = at;
		char *scratch = end;
		size_t scratch_room = room - (size_t)(end - valid);

		/* Only how far it gets matters. */
		iconv(decoder, &at, &left, &scratch, &scratch_room);
		memcpy(end, start, (size_t)(at - start));
		end += at - start;
		if (left) {
			end = stpcpy(end, replacement);
			at++;
			left--;
		}
	}
	*end = '\0';
	return valid;
}

size_t text_length_within(const char *text, size_t size)
{
	size_t length = strnlen(text, size);

	while (length && text_continues_character(text[length]))
		length--;
	return length;
}

bool text_fits(const char *pattern, const char *text)
{
	return !strcmp(pattern, text) || !fnmatch(pattern, text, 0);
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

char *text_take_field(char **rest, char separator)
{
	char *field = *rest, *end = strchr(field, separator);

	if (end)
		*end++ = '\0';
	*rest = end;
	return field;
}
