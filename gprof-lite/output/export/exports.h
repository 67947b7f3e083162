/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The formats of other tools; see gmon-export(5). */
#ifndef OUTPUT_EXPORT_EXPORTS_H
#define OUTPUT_EXPORT_EXPORTS_H

#include "base/notes.h"
#include "output/text/trace_fields.h"

/* None of these fails but the last, which runs Graphviz. */
struct error *json_write(struct printer *out, const struct graph *graph, struct notes *notes);
struct error *csv_write(struct printer *out, const struct graph *graph, struct notes *notes);
struct error *callgrind_write(struct printer *out, const struct graph *graph, struct notes *notes);
struct error *dot_write(struct printer *out, const struct graph *graph, struct notes *notes);
struct error *svg_write(struct printer *out, const struct graph *graph, struct notes *notes);

void folded_write(const struct view_page *page);
void pprof_write(const struct view_page *page);
void chrome_write(const struct view_page *page);
void html_write(const struct view_page *page);

/* As a multiple of what the page's data takes. */
double html_room_for_page_data(const struct view_page *page);

static inline const struct module *node_module(const struct graph *graph, const struct node *node)
{
	return node->symbol->kind == SYMBOL_PLACEHOLDER ?
		       NULL :
		       symbol_module(graph->tally->locator->symtab, node->symbol);
}

static inline uint64_t whole_ns(double time_ns)
{
	return (uint64_t)fmin(fmax(time_ns + 0.5, 0), 1e19);
}

#endif
