/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/progress.h"
#include "base/text.h"

/* A page's notes on what it leaves out come last, so both ends are kept. */
enum { FIRST_KEPT_NOTES = 150, MOST_KEPT_NOTES = 200 };

#define FORMAT_INTO(text, format)                                                                  \
	do {                                                                                       \
		va_list arguments;                                                                 \
		va_start(arguments, format);                                                       \
		(text) = text_make_printable(text_vformat(format, arguments));                     \
		va_end(arguments);                                                                 \
	} while (0)

static struct error *error_without_cause(const char *path, int64_t offset)
{
	struct error *error = XCNEW(struct error);

	error->path = path ? text_make_printable(xstrdup(path)) : NULL;
	error->offset = offset;
	return error;
}

struct error *error_new(const char *path, const char *format, ...)
{
	struct error *error = error_without_cause(path, -1);

	FORMAT_INTO(error->cause, format);
	return error;
}

struct error *error_at(const char *path, uint64_t offset, const char *format, ...)
{
	struct error *error = error_without_cause(path, (int64_t)offset);

	FORMAT_INTO(error->cause, format);
	return error;
}

struct error *error_advise(struct error *error, const char *format, ...)
{
	free(error->advice);
	FORMAT_INTO(error->advice, format);
	return error;
}

/* There is one standard error, so there is one of these. */
static struct notes notes;
static const char *notes_subject;

/* For the caller to free. */
static char *describe(const struct error *error)
{
	AUTO(pointer)
	char *place = error->offset >= 0 ? text_format("at byte %" PRId64 ": ", error->offset) :
					   xstrdup("");

	return concat(error->path ? error->path : "", error->path ? ": " : "", place, error->cause,
		      NULL);
}

void error_note(const struct error *error, const char *consequence)
{
	AUTO(pointer) char *text = describe(error);

	note("%s; %s", text, consequence);
}

void error_print(const struct error *error)
{
	AUTO(pointer) char *text = describe(error);

	progress_hide();
	fprintf(stderr, "gprof-lite: %s\n", text);
	if (error->advice)
		fprintf(stderr, "  %s\n", error->advice);
}

void error_free(struct error *error)
{
	if (!error)
		return;
	free(error->path);
	free(error->cause);
	free(error->advice);
	free(error);
}

/* Takes the text. */
static void keep_note(char *text)
{
	ARRAY_PUSH(notes) = text;
	if (notes.length <= MOST_KEPT_NOTES)
		return;

	char **gap = notes.items + FIRST_KEPT_NOTES;

	free(gap[0]);
	free(gap[1]);
	*gap = xstrdup("further notes were only on standard error");
	memmove(gap + 1, gap + 2, (--notes.length - FIRST_KEPT_NOTES - 1) * sizeof(*gap));
}

void note(const char *format, ...)
{
	char *text;

	FORMAT_INTO(text, format);
	if (notes_subject)
		text = reconcat(text, notes_subject, ": ", text, NULL);
	progress_hide();
	fprintf(stderr, "gprof-lite: note: %s\n", text);
	keep_note(text);
}

void notes_set_subject(const char *subject)
{
	notes_subject = subject;
}

const struct notes *notes_so_far(void)
{
	return &notes;
}
