/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/record_chunks.h"

void chunks_drop_samples(struct process_chunks *chunks)
{
	FOR_EACH (thread, chunks->threads) {
		free(thread->arcs.items);
		free(thread->nodes.items);
	}
	free(chunks->threads.items);
	free(chunks->nodes.items);
	free(chunks->times.items);
	*chunks = (struct process_chunks){ chunks->process, chunks->modules,
					   .trace = chunks->trace };
}

void chunks_free(struct process_chunks *chunks)
{
	chunks_drop_samples(chunks);
	free(chunks->modules.items);
	free(chunks->trace.functions.items);
	free(chunks->trace.buffer_offsets.items);
	free(chunks);
}

uint64_t pinned_in_symtab(const struct symtab *symtab, const struct process *process,
			  uint64_t address)
{
	const struct mapping *mapping = pinned_mapping(process, address);

	if (!mapping || mapping->module == NO_MODULE)
		return 0;

	const struct module *modules = symtab->modules.items;
	uint64_t placed = modules[mapping->module].shift + mapping->low +
			  gmon_pinned_offset(address);

	/* The first module has no bounds of its own, but must not reach into the second. */
	if (!mapping->module && symtab->modules.length > 1 &&
	    placed > modules[1].shift + modules[1].low)
		return 0;
	return placed;
}
