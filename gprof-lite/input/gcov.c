/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/gcov.h"

void line_counts_fini(struct line_counts *counts)
{
	free(counts->items);
	strings_fini(&counts->paths);
}

#if HAVE_JANSSON
#include <errno.h>
#include <jansson.h>
#include <zlib.h>

/* Parsed, it takes ten times as much. */
enum { MOST_MEGABYTES = 256, PIECE = 64 * 1024 };

struct bytes {
	char *items;
	size_t length, capacity;
};

static void bytes_fini(struct bytes *bytes)
{
	free(bytes->items);
}

static struct error *refuse(const char *path, const char *cause)
{
	return error_advise(
		error_new(path, "%s", cause),
		"Run the program built with --coverage, then gcov --json-format on its .gcda files, and name a .gcov.json.gz file.");
}

static struct error *read_all(struct bytes *bytes, const char *path)
{
	gzFile file = gzopen(path, "rb");
	int size = 1, code = Z_OK;

	if (!file)
		return refuse(path, strerror(errno));
	while (size > 0 && bytes->length >> 20 < MOST_MEGABYTES) {
		if (bytes->length + PIECE >= bytes->capacity)
			ARRAY_RESERVE(*bytes, 2 * (bytes->length + PIECE));
		size = gzread(file, bytes->items + bytes->length, PIECE);
		bytes->length += size > 0 ? (size_t)size : 0;
		bytes->items[bytes->length] = '\0';
	}

	const char *cause = strerror(errno);

	gzerror(file, &code);
	gzclose(file);
	if (size > 0)
		return error_advise(error_new(path, "it holds over %d MB", MOST_MEGABYTES),
				    "Give --gcov a file for each source.");
	return code == Z_OK ? NULL :
			      refuse(path, code == Z_ERRNO ?
						   cause :
						   "its compressed data is damaged or cut short");
}

/* These return whether it is laid out as gcov does it. */

static bool add_file(struct line_counts *counts, json_t *file, const char *directory)
{
	const char *name;
	json_t *lines;

	if (json_unpack(file, "{s:s, s:o}", "file", &name, "lines", &lines) ||
	    !json_is_array(lines))
		return false;

	AUTO(pointer)
	char *path = *name == '/' || !directory ? xstrdup(name) :
						  concat(directory, "/", name, NULL);
	const char *kept = strings_keep(&counts->paths, path);

	for (size_t i = 0; i < json_array_size(lines); i++) {
		json_int_t number, count;

		if (json_unpack(json_array_get(lines, i), "{s:I, s:I}", "line_number", &number,
				"count", &count) ||
		    number < 1 || number > UINT32_MAX || count < 0)
			return false;
		ARRAY_PUSH(*counts) = (struct line_count){ kept, (uint32_t)number,
							   (uint64_t)count };
	}
	return true;
}

static bool add_document(struct line_counts *counts, json_t *document)
{
	json_t *files = json_object_get(document, "files");
	const char *directory =
		json_string_value(json_object_get(document, "current_working_directory"));

	for (size_t i = 0; i < json_array_size(files); i++)
		if (!add_file(counts, json_array_get(files, i), directory))
			return false;
	return json_is_array(files);
}

/* gcov --stdout writes one document after the other. */
struct error *line_counts_read(struct line_counts *counts, const char *path)
{
	AUTO(bytes) struct bytes bytes = { 0 };
	struct error *error = read_all(&bytes, path);

	if (error || !bytes.length)
		return error ? error : refuse(path, "it is empty");
	for (size_t at = text_bom_size(bytes.items); at < bytes.length;
	     at += strspn(bytes.items + at, " \t\r\n")) {
		json_error_t problem;
		json_t *document = json_loadb(bytes.items + at, bytes.length - at,
					      JSON_DISABLE_EOF_CHECK, &problem);
		bool is_gcov = document && add_document(counts, document);

		json_decref(document);
		if (!is_gcov) {
			AUTO(pointer)
			char *cause =
				document ?
					xstrdup("this JSON is not gcov's, or has a count below zero") :
					text_format("this is not JSON in UTF-8: %s", problem.text);

			return refuse(path, cause);
		}
		at += (size_t)problem.position;
	}
	counts->was_read = true;
	return NULL;
}
#else
struct error *line_counts_read(struct line_counts *counts, const char *path)
{
	(void)counts;
	return error_advise(error_new(path, "this build cannot read JSON"),
			    "Install libjansson-dev and zlib1g-dev, and build again.");
}
#endif
