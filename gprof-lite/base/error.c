/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/error.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/memory.h"
#include "base/progress.h"
#include "base/text.h"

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

static void print_cause(const char *prefix, const struct error *error)
{
	progress_hide();
	fputs(prefix, stderr);
	if (error->path)
		fprintf(stderr, "%s: ", error->path);
	if (error->offset >= 0)
		fprintf(stderr, "at byte %" PRId64 ": ", error->offset);
	fputs(error->cause, stderr);
}

void error_note(const struct error *error, const char *consequence)
{
	print_cause("gprof-lite: note: ", error);
	fprintf(stderr, "; %s\n", consequence);
}

void error_print(const struct error *error)
{
	print_cause("gprof-lite: ", error);
	fputc('\n', stderr);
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

void note(const char *format, ...)
{
	char *text;

	FORMAT_INTO(text, format);
	progress_hide();
	fprintf(stderr, "gprof-lite: note: %s\n", text);
	free(text);
}
