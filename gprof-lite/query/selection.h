/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which threads and modules the command line chooses.  A pattern must match something. */
#ifndef QUERY_SELECTION_H
#define QUERY_SELECTION_H

#include "base/notes.h"
#include "load/record_match.h"

struct patterns {
	const char **items;
	size_t length, capacity;
};

/* By id or by name; with no patterns, all of them. */
struct error *choose_threads(struct run_threads *threads, const struct runs *runs,
			     const struct patterns *patterns, struct notes *notes);

/* Hides those that are not shown. */
struct error *choose_modules(struct symtab *symtab, const struct patterns *included,
			     const struct patterns *excluded, struct notes *notes);

#endif
