/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/load.h"

#include <errno.h>

#include "input/cursor.h"
#include "input/tagged.h"

static const struct file_type *sniff_start(struct cursor *cursor)
{
	const uint8_t *bytes;
	size_t size = cursor_peek(cursor, SNIFF_SIZE, &bytes);

	return sniff(bytes, size);
}

static struct error *decode(struct cursor *cursor, struct profile *profile)
{
	const struct file_type *type = sniff_start(cursor);

	if (type->kind != FILE_PROFILE)
		return error_advise(error_at(cursor->path, 0,
					     "this is %s, not a profile",
					     type->description),
				    "%s", type->advice);

	struct error *error = tagged_read(cursor, profile);

	if (!error || !cursor->saw_crlf || cursor->saw_bare_lf)
		return error;
	free(error->cause);
	error->cause = xstrdup(
		"the file makes no sense from here on, and has a carriage return "
		"before every line feed: it was copied in text mode (CRLF line ends)");
	return error_advise(
		error,
		"Copy it again in binary mode; in Git, mark it as binary.");
}

static struct error *unreadable(const char *path, int error_number)
{
	return error_advise(error_new(path, "%s", strerror(error_number)),
			    "Name a readable profile after the executable.");
}

struct error *profile_load(struct profile *profile, const char *path,
			   struct target target)
{
	AUTO(cursor) struct cursor cursor = { 0 };

	if (!cursor_open(&cursor, path, target))
		return unreadable(path, errno);
	profile->path = path;
	profile->modified = cursor.modified;

	struct error *error = decode(&cursor, profile);

	if (!cursor.read_error)
		return error;
	error_free(error);
	return unreadable(path, cursor.read_error);
}

const struct file_type *file_type_of(const char *path)
{
	AUTO(cursor) struct cursor cursor = { 0 };

	return cursor_open(&cursor, path, (struct target){ 0 }) ?
		       sniff_start(&cursor) :
		       sniff(NULL, 0);
}
