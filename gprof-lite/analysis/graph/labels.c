/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Names the functions of a report, so that no two can be taken for one. */
#include "analysis/graph/passes.h"

#include <inttypes.h>

#include "base/text.h"
#include "symbols/inlined.h"
#include "symbols/spelling/short_names.h"

/* What may tell functions of one name apart, the most helpful first. */
enum mark { MARK_FILE, MARK_UNIT, MARK_ADDRESS };

struct named {
	const char *key;
	struct node *node;
};

static bool is_inlined(const struct named *named)
{
	return named->node->symbol->kind == SYMBOL_INLINED;
}

static int by_key(const void *left, const void *right)
{
	const struct named *a = left, *b = right;
	int order = strcmp(a->key, b->key);

	ORDER_BY(order, 0);
	ORDER_BY(a->node, b->node);
	return 0;
}

/* Functions of different modules need no mark, because the module's name is added anyway. */
static bool are_namesakes(const struct named *a, const struct named *b)
{
	return a->node->symbol->module == b->node->symbol->module &&
	       is_inlined(a) == is_inlined(b) && !strcmp(a->key, b->key);
}

static const char *file_of(const struct node *node, enum mark mark)
{
	const char *path = mark == MARK_FILE && node->location.path ? node->location.path :
								      node->symbol->unit;

	return path ? lbasename(path) : "";
}

/*
 * Whether the mark tells all of the group apart.  One may lack a file, as a global function often
 * does.
 */
static bool files_differ(struct named *group, size_t size, enum mark mark)
{
	for (size_t i = 0; i < size; i++)
		group[i].key = file_of(group[i].node, mark);
	qsort(group, size, sizeof(*group), by_key);
	for (size_t i = 1; i < size; i++)
		if (!strcmp(group[i - 1].key, group[i].key))
			return false;
	return true;
}

static void tell_apart(const struct graph *graph, struct named *group, size_t size)
{
	enum mark mark = MARK_FILE;

	while (mark != MARK_ADDRESS && !files_differ(group, size, mark))
		mark++;
	for (size_t i = 0; i < size; i++) {
		struct node *node = group[i].node;
		const char *file = file_of(node, mark == MARK_ADDRESS ? MARK_FILE : mark);
		char *name = node->name;

		/* The position that follows the name has the file, and under -l the address. */
		if (graph->settings.shows_positions && node->location.path &&
		    (mark == MARK_FILE || graph->by_line))
			continue;
		if (mark == MARK_ADDRESS)
			node->name = text_format(
				"%s (%s%s@ %" PRIx64 ")", name, file, *file ? " " : "",
				node->symbol->address -
					symbol_module(graph->symtab, node->symbol)->shift);
		else
			node->name = *file ? text_format("%s (%s)", name, file) : xstrdup(name);
		node->name_has_file = true;
		text_make_printable(node->name);
		free(name);
	}
}

/* The variants of a constructor or a destructor differ only when mangled. */
static void tell_variants_apart(const struct graph *graph, struct named *all)
{
	size_t count = 0;

	FOR_EACH (node, graph->functions)
		if (node->symbol->kind == SYMBOL_FUNCTION && !node->name_has_file &&
		    strcmp(node->name, node->symbol->name) != 0)
			all[count++] = (struct named){ node->name, node };
	qsort(all, count, sizeof(*all), by_key);
	for (size_t first = 0, end = 0; first < count; first = end) {
		while (end < count && are_namesakes(&all[end], &all[first]))
			end++;
		if (end - first > 1)
			tell_apart(graph, all + first, end - first);
	}
}

static char *with_module(const struct graph *graph, const struct node *node, char *name)
{
	const struct module *module = symbol_module(graph->symtab, node->symbol);

	return node->symbol->module ? reconcat(name, name, " (", module->name, ")", NULL) : name;
}

char *inlined_code_name(const struct graph *graph, const struct node *node, const char *function)
{
	char *name = name_in_form(function, graph->settings.name_form);
	bool has_mark = graph->has_inlined_functions || !graph->by_line;

	if (graph->by_inlining)
		return reconcat(name, name, " (inlined in ", node_full_name(node), ")", NULL);
	return with_module(graph, node, has_mark ? reconcat(name, name, INLINED_MARK, NULL) : name);
}

static void shorten(struct graph *graph)
{
	size_t count = graph->functions.length + graph->rows.length;
	AUTO(pointer) char **labels = XNEWVEC(char *, count + 1);
	char **next = labels;

	FOR_EACH (node, graph->functions) {
		node->full_name = node->name;
		*next++ = xstrdup(node->name);
	}
	FOR_EACH (row, graph->rows) {
		row->full_inlined_name = row->inlined_name;
		*next++ = row->inlined_name ? xstrdup(row->inlined_name) : NULL;
	}
	names_shorten(labels, count);
	next = labels;
	FOR_EACH (node, graph->functions)
		node->name = *next++;
	FOR_EACH (row, graph->rows)
		row->inlined_name = *next++;
}

void labels_assign(struct graph *graph)
{
	size_t count = graph->functions.length;
	AUTO(pointer) struct named *all = XNEWVEC(struct named, count);

	for (size_t i = 0; i < count; i++) {
		struct node *node = &graph->functions.items[i];

		node->name = symbol_display_name(graph->symtab, node->symbol,
						 graph->settings.name_form);
		all[i] = (struct named){ node->symbol->name, node };
	}
	qsort(all, count, sizeof(*all), by_key);
	for (size_t first = 0, end = 0; first < count; first = end) {
		for (; end < count && are_namesakes(&all[end], &all[first]); end++)
			all[end].node->name_rank = (uint32_t)end;
		if (end - first > 1 &&
		    (all[first].node->symbol->kind == SYMBOL_FUNCTION || is_inlined(&all[first])))
			tell_apart(graph, all + first, end - first);
	}
	tell_variants_apart(graph, all);
	FOR_EACH (node, graph->functions)
		node->name = with_module(graph, node, node->name);
	FOR_EACH (row, graph->rows)
		if (row->part->location.inlined)
			row->inlined_name = inlined_code_name(graph, row->node,
							      row->part->location.inlined);
	if (graph->settings.name_form == NAME_SHORT)
		shorten(graph);
}
