/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/text/fields.h"

enum { COLUMNS = 3, NUMBER_WIDTH = 5, TRADITIONAL_NAME_WIDTH = 19 };

static void write_cycle(struct printer *out, const struct node *cycle)
{
	print(out, "<cycle ");
	print_count(out, 0, cycle->cycle_number);
	print(out, ">");
}

static void write_traditional_item(struct printer *out, const struct node *node, int64_t column)
{
	print_spaces(out, column ? 2 : 0);
	print_spaces(out, NUMBER_WIDTH + 1 - entry_number_width(node));
	write_entry_number(out, node);
	print(out, " ");

	uint64_t start = printer_position(out);

	if (node->symbol)
		print_bytes(out, node->name, strnlen(node->name, TRADITIONAL_NAME_WIDTH));
	else
		write_cycle(out, node);
	print_spaces(out, TRADITIONAL_NAME_WIDTH - (int64_t)(printer_position(out) - start));
}

/* The two spaces around each number do not count toward the position. */
static void write_item(const struct graph_text *text, const struct node *node, int64_t column,
		       uint64_t row_start)
{
	struct printer *out = text->out;
	int64_t pitch = ((int64_t)text->style->index_width - 1) / COLUMNS;
	int64_t position = (int64_t)(printer_position(out) - row_start) - 2 * column;

	print_spaces(out, column * pitch + NUMBER_WIDTH - position - entry_number_width(node));
	print(out, " ");
	write_entry_number(out, node);
	print(out, " ");
	if (!node->symbol) {
		write_cycle(out, node);
		return;
	}
	write_name(text, node->name, &node->location);
	if (node->symbol->is_local && node->location.path && !node->name_has_file &&
	    !node->symbol->module && !text->graph->by_line) {
		print(out, " (");
		write_path(text, node->location.path);
		print(out, ")");
	}
}

struct error *index_write(struct output *output, const void *result)
{
	const struct graph *graph = result;
	const struct style *style = output->style;
	struct printer *out = output_new_page(output);
	struct graph_text text = { out, graph, style };
	size_t rows = (graph->index.length + COLUMNS - 1) / COLUMNS;

	print(out, "Index by function name\n\n");
	for (size_t row = 0; row < rows; row++) {
		uint64_t row_start = printer_position(out);
		int64_t column = 0;

		for (size_t i = row; i < graph->index.length; i += rows, column++)
			if (style->traditional)
				write_traditional_item(out, graph->index.items[i], column);
			else
				write_item(&text, graph->index.items[i], column, row_start);
		print(out, "\n");
	}
	return NULL;
}
