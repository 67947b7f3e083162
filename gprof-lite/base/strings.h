/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Keeps one copy of each string, so that equal strings have equal pointers. */
#ifndef BASE_STRINGS_H
#define BASE_STRINGS_H

/* All zero is empty.  It owns the copies. */
struct strings {
	struct htab *table;
};

const char *strings_keep(struct strings *strings, const char *text);
void strings_fini(struct strings *strings);

#endif
