/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reports that are a plain line for each item. */
#include <inttypes.h>

#include "output/text.h"

void counts_write(struct printer *out, const struct executions *executions)
{
	FOR_EACH (execution, *executions) {
		const struct symbol *symbol = execution->symbol;

		print_printable(out, execution->place.path ? execution->place.path : "<unknown>");
		print_format(out, ":%" PRIu32 ": (", execution->place.line);
		print_printable(out, symbol->kind == SYMBOL_UNNAMED || symbol->kind == SYMBOL_GAP ?
					     "<unnamed>" :
					     symbol->name);
		print_format(out, ":0x%" PRIx64 ") %" PRIu64 " executions\n", execution->address,
			     execution->count);
	}
}

void link_order_write(struct printer *out, const struct link_order *order)
{
	FOR_EACH (name, *order) {
		print_printable(out, *name);
		print(out, "\n");
	}
}

static void write_records(struct printer *out, size_t count, const char *kind)
{
	print_format(out, "\t%zu %s record%s\n", count, kind, count == 1 ? "" : "s");
}

void file_info_write(struct printer *out, const struct file_info *info)
{
	print(out, "File `");
	print_printable(out, info->path);
	print_format(out, "' (version %" PRIu32 ") contains:\n", info->version);
	write_records(out, info->histograms, "histogram");
	write_records(out, info->arcs, "call-graph");
	write_records(out, info->block_records, "basic-block count");
}
