/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Users' text on its way to a terminal. */
#ifndef BASE_TEXT_H
#define BASE_TEXT_H

#include <stdbool.h>

/* Replaces control characters, which could forge lines; returns its argument.
 */
char *text_make_printable(char *text);

bool text_starts_with(const char *text, const char *prefix);

#endif
