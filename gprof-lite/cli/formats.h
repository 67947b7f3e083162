/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What --format can name, each described once. */
#ifndef CLI_FORMATS_H
#define CLI_FORMATS_H

#include "output/export/exports.h"

struct format {
	const char *name;
	const char *files[3]; /* patterns for the names that imply it after -o */
	/* The first two formats have neither writer: the other options choose their tables. */
	struct error *(*write_graph)(struct printer *out, const struct graph *graph,
				     struct notes *notes);
	void (*write_view)(const struct view_page *page);
	enum view view;
	bool is_prof;
	bool takes_lines, needs_lines; /* as with -l */
	const char *lacks; /* the package that this build would have needed, or NULL */
};

/* These return NULL if there is none. */
const struct format *format_named(const char *name);
const struct format *format_of_file(const char *path);

/* With commas; for the caller to free. */
char *format_names(void);

#endif
