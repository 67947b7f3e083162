/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/text_file.h"

#include <errno.h>

#include "base/memory.h"
#include "base/text.h"

enum { MOST_MEGABYTES = 1024, BLOCK_SIZE = 64 * 1024 };

static struct error *unreadable(const struct text_file *file)
{
	return error_advise(error_new(file->path, "%s", strerror(errno)),
			    "Name a readable text file.");
}

struct error *text_file_read(struct text_file *file, text_source *source, void *stream,
			     unsigned most_megabytes)
{
	size_t most = (size_t)most_megabytes << 20, size = 0, room = 0, block_size;

	do {
		if (size == room) {
			room = (size < most / 2 ? 2 * size : most) + BLOCK_SIZE;
			file->text = xrealloc(file->text, room + 1);
		}
		block_size = source(stream, file->text + size, BLOCK_SIZE);
		if (memchr(file->text + size, '\0', block_size))
			return error_advise(
				error_new(file->path,
					  "this is UTF-16 or binary data, not plain text"),
				"Save it as UTF-8.");
		size += block_size;
		if (size > most)
			return error_advise(error_new(file->path,
						      "it may have at most %u MB of text",
						      most_megabytes),
					    "Check that this is the file you meant.");
	} while (block_size == BLOCK_SIZE);
	file->text[size] = '\0';
	file->next = file->text + text_bom_size(file->text);
	return NULL;
}

static size_t read_plain(void *stream, char *bytes, size_t size)
{
	return fread(bytes, 1, size, stream);
}

struct error *text_file_open(struct text_file *file, const char *path)
{
	FILE *stream = fopen(path, "rb");

	file->path = path;
	if (!stream)
		return unreadable(file);

	struct error *error = text_file_read(file, read_plain, stream, MOST_MEGABYTES);

	if (!error && ferror(stream))
		error = unreadable(file);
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
