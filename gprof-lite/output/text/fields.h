/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The pieces that several text reports have. */
#ifndef OUTPUT_TEXT_FIELDS_H
#define OUTPUT_TEXT_FIELDS_H

#include "output/text/text.h"

struct page {
	struct printer *out;
	const struct graph *graph;
	const struct text_style *style;
};

void write_path(const struct page *page, const char *path);

/* With the place's position, if names are to have one. */
void write_name(const struct page *page, const char *name, const struct place *place);
void write_row_name(const struct page *page, const struct row *row);

/* [n], or (n) if the entry is left out. */
void write_entry_number(struct printer *out, const struct node *node);
int entry_number_width(const struct node *node);

/* What follows a name in the call graph: its cycle and its entry. */
void write_references(struct printer *out, const struct node *node);

void write_granularity(const struct page *page, double total_ns, const char *without_time);

static inline double percent_of(double part, double whole)
{
	return whole > 0 ? 100 * part / whole : 0;
}

#endif
