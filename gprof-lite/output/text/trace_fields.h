/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pieces that several text reports of a trace have. */
#ifndef OUTPUT_TEXT_TRACE_FIELDS_H
#define OUTPUT_TEXT_TRACE_FIELDS_H

#include "analysis/trace/replay.h"
#include "output/text/text.h"

enum { DURATION_WIDTH = 10, MOMENT_WIDTH = 14 };

/* With a space before it, and with a unit.  One below zero is zero. */
void write_duration(struct printer *out, double duration_ns);

/* The same, but blank if there is none to speak of. */
void write_waiting(struct printer *out, double wait_ns);

/* Without padding, for a sentence. */
void write_duration_in_text(struct printer *out, double duration_ns);

/* In seconds, as --since takes them. */
void write_moment(struct printer *out, double time_ns);

/* Two spaces for each level; a deep one gets its number instead. */
void write_indent(struct printer *out, uint64_t depth);

/* The detail may be NULL. */
void write_call(struct printer *out, const struct shown_function *function, const char *detail);
void write_traced_thread(struct printer *out, const struct traced_thread *thread);

#endif
