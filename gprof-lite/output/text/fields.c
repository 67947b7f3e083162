/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/text/fields.h"

#include <inttypes.h>

void write_path(const struct graph_text *text, const char *path)
{
	print_printable(text->out, text->style->whole_paths ? path : lbasename(path));
}

static void write_address(struct printer *out, uint64_t address)
{
	char digits[2 * sizeof(address)];
	size_t length = 0;

	do
		digits[sizeof(digits) - ++length] = "0123456789abcdef"[address % 16];
	while (address /= 16);
	print_bytes(out, digits + sizeof(digits) - length, length);
}

/* With one module, the symbol need not be fetched, which is mostly a miss of the cache. */
static uint64_t address_in_module(const struct symtab *symtab, const struct location *location)
{
	const struct module *module =
		symtab->modules.length == 1 ?
			symtab->modules.items :
			symbol_module(symtab, &symtab->symbols.items[location->symbol]);

	return location->low - module->shift;
}

void write_name(const struct graph_text *text, const char *name, const struct location *location)
{
	struct printer *out = text->out;

	print(out, name);
	if (!text->graph->settings.shows_positions || !location->path)
		return;
	print(out, " (");
	write_path(text, location->path);
	print(out, ":");
	print_count(out, 0, location->line);
	if (text->graph->by_line) {
		print(out, " @ ");
		write_address(out, address_in_module(text->graph->symtab, location));
	}
	print(out, ")");
}

void write_row_name(const struct graph_text *text, const struct row *row)
{
	write_name(text, row->inlined_name ? row->inlined_name : row->node->name,
		   &row->part->location);
}

void write_entry_number(struct printer *out, const struct node *node)
{
	print_bytes(out, node->is_selected ? "[" : "(", 1);
	print_count(out, 0, node->entry_number);
	print_bytes(out, node->is_selected ? "]" : ")", 1);
}

int entry_number_width(const struct node *node)
{
	return count_digits(node->entry_number) + 2;
}

void write_references(struct printer *out, const struct node *node)
{
	if (node->cycle) {
		print(out, " <cycle ");
		print_count(out, 0, node->cycle->cycle_number);
		print(out, ">");
	}
	print(out, " ");
	write_entry_number(out, node);
}

void write_granularity(const struct graph_text *text, double total, const char *without_time)
{
	const struct sampling *sampling = text->graph->sampling;

	print_format(text->out, "\ngranularity: each sample hit covers %" PRIu64 " byte(s) ",
		     sampling->bin_width);
	if (total > 0)
		print_format(text->out, "for %.2f%% of %.2f %s\n\n",
			     percent_of(text->graph->period, total), in_units(text, total),
			     sampling->measure.unit.name);
	else
		print(text->out, without_time);
}
