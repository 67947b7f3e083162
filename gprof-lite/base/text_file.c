/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/text_file.h"

#include <errno.h>

#include "base/memory.h"
#include "base/text.h"

enum { BLOCK_SIZE = 64 * 1024 };

static struct error *unreadable(const struct text_file *file)
{
	return error_advise(error_new(file->path, "%s", strerror(errno)),
			    "Name a readable text file.");
}

static struct error *read_all(struct text_file *file, FILE *stream)
{
	size_t size = 0, block_size;

	do {
		file->text = xrealloc(file->text, size + BLOCK_SIZE + 1);
		block_size = fread(file->text + size, 1, BLOCK_SIZE, stream);
		if (memchr(file->text + size, '\0', block_size))
			return error_advise(
				error_new(file->path,
					  "this is UTF-16 or binary data, not plain text"),
				"Save it as UTF-8.");
		size += block_size;
		if (size >> 20 >= TEXT_FILE_MOST_MEGABYTES)
			return error_advise(error_new(file->path,
						      "a text file may have at most %d MB",
						      TEXT_FILE_MOST_MEGABYTES),
					    "Check that this is the file you meant.");
	} while (block_size == BLOCK_SIZE);
	file->text[size] = '\0';
	file->next = file->text + text_bom_size(file->text);
	return ferror(stream) ? unreadable(file) : NULL;
}

struct error *text_file_open(struct text_file *file, const char *path)
{
	FILE *stream = fopen(path, "rb");

	file->path = path;
	if (!stream)
		return unreadable(file);

	struct error *error = read_all(file, stream);

	fclose(stream);
	return error;
}

void text_file_fini(struct text_file *file)
{
	free(file->text);
}

char *text_file_line(struct text_file *file)
{
	char *line = file->next;
	char *end = line + strcspn(line, "\r\n");

	if (!*line)
		return NULL;
	file->next = end + (text_starts_with(end, "\r\n") ? 2 : *end != '\0');
	*end = '\0';
	file->line_number++;
	return line;
}
