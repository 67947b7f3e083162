/* SPDX-License-Identifier: GPL-3.0-or-later */
#include <inttypes.h>

#include "output/text.h"

enum { COLUMNS = 3, PITCH = 26, NUMBER_WIDTH = 5 };

/* Returns the new position, in which the spaces around numbers do not count. */
static int write_item(FILE *out, const struct node *node, int column,
		      int position)
{
	char number[sizeof("[4294967295]")];
	int number_end = column * PITCH + NUMBER_WIDTH;

	position += snprintf(number, sizeof(number), "[%" PRIu32 "]",
			     node->entry_number);
	if (position < number_end)
		position += fprintf(out, "%*s", number_end - position, "");
	fprintf(out, " %s ", number);
	if (!node->symbol)
		return position +
		       fprintf(out, "<cycle %" PRIu32 ">", node->cycle_number);
	position += fprintf(out, "%s", node->name);
	return node->file ? position + fprintf(out, " (%s)", node->file) :
			    position;
}

void index_write(FILE *out, const struct graph *graph)
{
	size_t rows = (graph->index.length + COLUMNS - 1) / COLUMNS;

	fputs("Index by function name\n\n", out);
	for (size_t row = 0; row < rows; row++) {
		int position = 0, column = 0;

		for (size_t i = row; i < graph->index.length; i += rows)
			position = write_item(out, graph->index.items[i],
					      column++, position);
		fputc('\n', out);
	}
}
