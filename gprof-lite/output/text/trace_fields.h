/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pieces that several text reports of a trace have. */
#ifndef OUTPUT_TEXT_TRACE_FIELDS_H
#define OUTPUT_TEXT_TRACE_FIELDS_H

#include "analysis/trace/replay.h"
#include "output/text/text.h"

enum { DURATION_WIDTH = 10, MOMENT_WIDTH = 14 };

/* Writes a column with a space before it and a unit after it.  A negative time is shown as zero. */
void write_duration(struct printer *out, double duration_ns);

/* The same, but blank if there was no waiting to speak of. */
void write_waiting(struct printer *out, double wait_ns);

/* The same without padding, for use in a sentence. */
void write_duration_in_text(struct printer *out, double duration_ns);

/* Writes a column of seconds, as --since takes them. */
void write_moment(struct printer *out, double time_ns);

/* Two spaces for each level; a deep one gets its number instead. */
void write_indent(struct printer *out, uint64_t depth);

/* Writes the function's name.  A call of libc gets the detail, which may be NULL, as arguments. */
void write_call(struct printer *out, const struct shown_function *function, const char *detail);
void write_traced_thread(struct printer *out, const struct traced_thread *thread);

#endif
