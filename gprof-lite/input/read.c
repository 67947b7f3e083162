/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/read.h"

#include <errno.h>

#include "base/sniff.h"
#include "input/classic_formats.h"

static const struct file_type *sniff_start(struct cursor *cursor)
{
	const uint8_t *bytes;
	size_t size = cursor_peek(cursor, SNIFF_SIZE, &bytes);

	return sniff(bytes, size);
}

static struct error *not_this_format(const struct cursor *cursor, const char *format)
{
	return error_advise(error_at(cursor->path, 0,
				     "this is not a profile in %s, as -O says it is", format),
			    "Leave out -O, and the format will be recognised.");
}

/* The error for a file that starts like no profile of the executable's machine. */
static struct error *not_a_profile(struct cursor *cursor, const struct file_type *type)
{
	struct target swapped = cursor->target, resized = cursor->target;

	swapped.big_endian = !swapped.big_endian;
	resized.address_size = resized.address_size == 8 ? 4 : 8;
	if (bsd_has_version(cursor, swapped))
		return cursor_other_byte_order(cursor, 0);
	if (bsd_has_version(cursor, resized))
		return cursor_other_address_size(cursor, 0);
	return error_advise(error_at(cursor->path, 0, "this is %s, not a profile",
				     type->description),
			    "%s", type->advice);
}

static struct error *read_old_bsd(struct cursor *cursor, struct classic_file *file)
{
	struct error *error = bsd_read(cursor, file);

	return error ? error_advise(
			       error,
			       "It was read as an old BSD profile, which has no mark to tell it by.  A System V mon.out needs -O prof.") :
		       NULL;
}

static struct error *read_format(struct cursor *cursor, struct classic_file *file,
				 enum classic_format format)
{
	const struct file_type *type = sniff_start(cursor);
	bool is_bsd44 = bsd_has_version(cursor, cursor->target);

	if (type->kind == FILE_PROFILE) {
		if (format == CLASSIC_ANY || format == CLASSIC_TAGGED)
			return tagged_read(cursor, file);
		return not_this_format(cursor, format == CLASSIC_MON ? "System V's format" :
								       "a BSD format");
	}
	if (type->kind != FILE_UNKNOWN && !is_bsd44)
		return not_a_profile(cursor, type);
	if (format == CLASSIC_TAGGED)
		return not_this_format(cursor, "the tagged format");
	if (format == CLASSIC_MON)
		return mon_out_read(cursor, file);
	if (is_bsd44)
		return bsd_read(cursor, file);
	if (format == CLASSIC_BSD44)
		return not_this_format(cursor, "the format of 4.4BSD");
	if (bsd_header_is_plausible(cursor))
		return read_old_bsd(cursor, file);
	return not_a_profile(cursor, type);
}

static struct error *decode(struct cursor *cursor, struct classic_file *file,
			    enum classic_format format)
{
	struct error *error = read_format(cursor, file, format);

	if (!error || file->format == CLASSIC_ANY || !cursor->saw_crlf || cursor->saw_bare_lf)
		return error;
	free(error->cause);
	error->cause = xstrdup(
		"the file makes no sense from here on, and has a carriage return "
		"before every line feed: it was copied in text mode (CRLF line ends)");
	return error_advise(error, "Copy it again in binary mode; in Git, mark it as binary.");
}

static struct error *unreadable(const char *path, int error_number)
{
	return error_advise(error_new(path, "%s", strerror(error_number)),
			    "Name a readable profile after the executable.");
}

static struct error *check_reads(const struct cursor *cursor, struct error *error)
{
	if (!cursor->read_error)
		return error;
	error_free(error);
	return unreadable(cursor->path, cursor->read_error);
}

static struct error *read_record(struct cursor *cursor, struct record **out,
				 enum record_extent extent, struct notes *notes)
{
	enum { MOST_TRIES = 20 };
	struct record *record = NULL;
	struct error *error = record_read(cursor, extent, &record);

	for (int tries = 1; !error && extent == RECORD_WHOLE && record_has_moved_on(cursor, record);
	     tries++) {
		if (tries == MOST_TRIES || !cursor_rewind(cursor)) {
			note(notes,
			     "%s: its process unloaded libraries while it was read, so their calls may be misplaced",
			     cursor->path);
			break;
		}
		record_free(record);
		record = NULL;
		error = record_read(cursor, extent, &record);
	}
	error = check_reads(cursor, error);
	if (error)
		record_free(record);
	else
		*out = record;
	return error;
}

struct error *read_any_profile(struct classic_file *file, struct record **record, const char *path,
			       struct target target, enum classic_format format,
			       struct notes *notes)
{
	AUTO(cursor) struct cursor cursor = { 0 };

	if (!cursor_open(&cursor, path, target))
		return unreadable(path, errno);
	if (sniff_start(&cursor)->kind == FILE_RECORD)
		return format == CLASSIC_ANY ? read_record(&cursor, record, RECORD_WHOLE, notes) :
					       not_this_format(&cursor, "a classic format");
	file->path = path;
	file->modified = cursor.modified;
	return check_reads(&cursor, decode(&cursor, file, format));
}

struct error *read_record_file(struct record **record, const char *path, enum record_extent extent,
			       struct notes *notes)
{
	AUTO(cursor) struct cursor cursor = { 0 };

	if (!cursor_open(&cursor, path, (struct target){ 0 }))
		return unreadable(path, errno);

	const struct file_type *type = sniff_start(&cursor);

	if (type->kind != FILE_RECORD)
		return advise_fresh_profile(
			error_at(path, 0, "this is %s, or a damaged record", type->description));
	return read_record(&cursor, record, extent, notes);
}

struct stamp stamp_of_file(const char *path)
{
	AUTO(cursor) struct cursor cursor = { 0 };

	return cursor_open(&cursor, path, (struct target){ 0 }) ? tagged_peek_stamp(&cursor) :
								  (struct stamp){ 0 };
}
