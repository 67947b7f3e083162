/* SPDX-License-Identifier: MIT */
#include "settings_file.h"

#include <ctype.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_BYTES = 1 << 20 };

#define NO_BREAK_SPACE "\xc2\xa0"

static char *read_text(const char *path)
{
	FILE *file = fopen(path, "r");
	char *text = allocate(MOST_BYTES + 2);
	size_t size = file ? fread(text, 1, MOST_BYTES + 1, file) : 0;

	if (!file || ferror(file))
		err(EXIT_OWN_FAILURE, "cannot read the settings in %s", path);
	fclose(file);
	if (strlen(text) < size)
		errx(EXIT_OWN_FAILURE, "%s is UTF-16 or binary data; save it as UTF-8", path);
	if (size > MOST_BYTES)
		errx(EXIT_OWN_FAILURE, "%s is over 1 MB; check that it is the file you meant",
		     path);
	return text + (starts_with(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0);
}

/* Text from a web page has no-break spaces, and text that is lined up in an editor has tabs. */
static void make_spaces_plain(char *text)
{
	char *end = text;

	for (; *text; text++)
		if (starts_with(text, NO_BREAK_SPACE) || *text == '\t') {
			text += *text != '\t';
			*end++ = ' ';
		} else {
			*end++ = *text;
		}
	*end = '\0';
}

/* Removes the spaces around the text, and a pair of quotes as a shell would. */
static char *trim(char *text)
{
	char *end = text + strlen(text);

	while (end > text && isspace((unsigned char)end[-1]))
		*--end = '\0';
	while (isspace((unsigned char)*text))
		text++;
	if (end - text < 2 || !strchr("\"'", *text) || strchr(text + 1, *text) != end - 1)
		return text;
	end[-1] = '\0';
	return text + 1;
}

static void cut_comment(char *line)
{
	for (char *at = line; (at = strchr(at, '#')); at++)
		if (at == line || isspace((unsigned char)at[-1])) {
			*at = '\0';
			return;
		}
}

struct settings_file settings_file_read(const char *path)
{
	struct settings_file file = { 0 };
	char *rest = read_text(path);

	make_spaces_plain(rest);
	for (unsigned number = 1; *rest; number++) {
		char *value = rest, *end = rest + strcspn(rest, "\r\n");

		rest = end + (*end != '\0') + starts_with(end, "\r\n");
		*end = '\0';
		cut_comment(value);

		char *name = trim(strsep(&value, "="));

		for (char *at = name; (at = strchr(at, '_'));)
			*at = '-';
		if (*name || value)
			ARRAY_PUSH(file) = (struct setting){ name + strspn(name, "-"),
							     value ? trim(value) : NULL, number };
	}
	return file;
}
