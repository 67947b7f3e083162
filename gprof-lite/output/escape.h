/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps users' text as text in each format.  All write valid UTF-8, without control characters. */
#ifndef OUTPUT_ESCAPE_H
#define OUTPUT_ESCAPE_H

#include "output/printer.h"

/* With its quotes; NULL is null.  It is safe inside HTML's script element too. */
void print_json_string(struct printer *out, const char *text);

/* With its quotes, and never taken for a formula.  NULL is an empty cell. */
void print_csv_cell(struct printer *out, const char *text);

/* For the inside of a quoted label. */
void print_dot_text(struct printer *out, const char *text);

/* For formats that have no escapes: the separator, which may be 0, becomes a colon. */
void print_plain_text(struct printer *out, const char *text, char separator);

#endif
