/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Short forms of labels.  A label is a demangled name with any marks behind it, such as
 * " (libc.so.6)", " {util.c:12}", "@plt" or " (inlined in g(int))".  Any text will do.
 */
#ifndef SYMBOLS_SPELLING_SHORT_NAMES_H
#define SYMBOLS_SPELLING_SHORT_NAMES_H

#include <stdbool.h>
#include <stddef.h>

/*
 * Frees each label that is not NULL, and puts its short form in its place.  That keeps the marks,
 * and what tells the name from the others.  Equal labels stay equal, and different ones different.
 */
void names_shorten(char **labels, size_t count);

/* Whether the label can be shortened to the text, in some list.  The text may lack the marks. */
bool name_is_short_for(const char *text, const char *label);

/* Returns the length of the label without its marks. */
size_t name_length_before_marks(const char *label, size_t length);

/*
 * A copy of at most that many characters, for the caller to free.  A longer label loses its start
 * to an ellipsis.  Its marks give way before the function's own name does.
 */
char *name_cut(const char *label, size_t columns);

#endif
