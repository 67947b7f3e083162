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

#include "base/text_file.h"

/* The parsed JSON takes ten times the memory of its text. */
enum { MOST_MEGABYTES = 256 };

static struct error *advise(struct error *error)
{
	return error_advise(
		error,
		"Run the program built with --coverage, then gcov --json-format on its .gcda files, and name a .gcov.json.gz file.");
}

static size_t read_compressed(void *stream, char *bytes, size_t size)
{
	int count = gzread(stream, bytes, (unsigned)size);

	return count > 0 ? (size_t)count : 0;
}

static struct error *read_all(struct text_file *file)
{
	gzFile stream = gzopen(file->path, "rb");
	int code;

	if (!stream)
		return error_new(file->path, "%s", strerror(errno));

	struct error *error = text_file_read(file, read_compressed, stream, MOST_MEGABYTES);
	const char *cause = strerror(errno);

	gzerror(stream, &code);
	gzclose(stream);
	if (error || code == Z_OK)
		return error;
	return error_new(file->path, "%s",
			 code == Z_ERRNO ? cause : "its compressed data is damaged or cut short");
}

/* This function and the next ones return whether the JSON is laid out as gcov writes it. */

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
		    number < 1 || number > UINT32_MAX)
			return false;
		ARRAY_PUSH(*counts) = (struct line_count){ kept, (uint32_t)number,
							   count < 0 ? 0 : (uint64_t)count,
							   count < 0 };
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
	AUTO(text_file) struct text_file file = { .path = path };
	struct error *error = read_all(&file);

	// NOLINTNEXTLINE(clang-analyzer-core.NullDereference): error_new gives no NULL
	if (error || !*file.next)
		return advise(error ? error : error_new(path, "it is empty"));
	for (const char *at = file.next, *end = at + strlen(at); at < end;
	     at += strspn(at, " \t\r\n")) {
		json_error_t problem;
		json_t *document = json_loadb(at, (size_t)(end - at), JSON_DISABLE_EOF_CHECK,
					      &problem);

		if (!document)
			return advise(
				error_new(path, "this is not JSON in UTF-8: %s", problem.text));

		bool is_gcov = add_document(counts, document);

		json_decref(document);
		if (!is_gcov)
			return advise(error_new(
				path,
				"this JSON is not gcov's, or has a count that is not a whole number"));
		at += problem.position;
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
