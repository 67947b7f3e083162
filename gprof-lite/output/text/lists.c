/* SPDX-License-Identifier: GPL-3.0-or-later */
/* The reports that are a plain line for each item. */
#include <inttypes.h>

#include "analysis/classic/link_order.h"
#include "analysis/source/executions.h"
#include "load/file_info.h"
#include "output/text/text.h"

struct error *counts_write(struct output *output, const void *result)
{
	const struct executions *executions = result;
	struct printer *out = output_new_page(output);

	FOR_EACH (execution, *executions) {
		const struct symbol *symbol = execution->symbol;

		print_printable(out,
				execution->location.path ? execution->location.path : "<unknown>");
		print_format(out, ":%" PRIu32 ": (", execution->location.line);
		print_printable(out, symbol->kind == SYMBOL_UNNAMED || symbol->kind == SYMBOL_GAP ?
					     "<unnamed>" :
					     symbol->name);
		print_format(out, ":0x%" PRIx64 ") %" PRIu64 " executions\n",
			     execution->address - execution->module->shift, execution->count);
	}
	return NULL;
}

struct error *link_order_write(struct output *output, const void *result)
{
	const struct link_order *order = result;
	struct printer *out = output->out;

	FOR_EACH (name, *order) {
		print_printable(out, *name);
		print(out, "\n");
	}
	return NULL;
}

static void write_records(struct printer *out, size_t count, const char *kind)
{
	print_format(out, "\t%zu %s record%s\n", count, kind, count == 1 ? "" : "s");
}

static void write_process(struct printer *out, const struct process *process)
{

	print_format(out, "\tprocess %" PRIu64 " on ", process->pid);
	print_printable(out, process->host);
	print(out, process->is_finished ? ":\n" : ", not finished:\n");
	write_records(out, process->mappings.length, "module");
	write_records(out, process->threads.length, "thread");
	write_records(out, process->size.arcs, "call-graph");
	write_records(out, process->size.nodes, "stack frame");
	print_format(out, "\t%" PRIu64 " sample times, one in %" PRIu64 "\n",
		     (uint64_t)process->size.moments, process->size.periods_per_moment);
	if (process->has_trace)
		print_format(out, "\ta trace of %zu functions\n", process->size.traced_functions);
}

static void write_file_info(struct printer *out, const struct file_info *info)
{
	print(out, "File `");
	print_printable(out, info->path);
	if (info->record) {
		print_format(out, "' (record version %" PRIu64 ") contains:\n",
			     info->record->version);
		FOR_EACH (process, info->record->processes)
			write_process(out, process);
		return;
	}
	print_format(out, "' (version %" PRIu32 ") contains:\n", info->version);
	write_records(out, info->histograms, "histogram");
	write_records(out, info->arcs, "call-graph");
	write_records(out, info->block_records, "basic-block count");
}

struct error *file_info_write(struct output *output, const void *result)
{
	const struct file_infos *files = result;

	FOR_EACH (file, *files)
		write_file_info(output->out, file);
	return NULL;
}
