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

char *error_describe(const struct error *error)
{
	AUTO(pointer)
	char *place = error->offset >= 0 ? text_format("at byte %" PRId64 ": ", error->offset) :
					   xstrdup("");

	return concat(error->path ? error->path : "", error->path ? ": " : "", place, error->cause,
		      NULL);
}

void error_print(const struct error *error)
{
	AUTO(pointer) char *text = error_describe(error);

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
