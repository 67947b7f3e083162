/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The chunks of one process, in our byte order but otherwise as the record has them.  Once they are
 * linked, every address in them is a mark or is pinned: it holds a module's number and an offset.
 * Only input/ and the writer of records include this.
 */
#ifndef INPUT_RECORD_CHUNKS_H
#define INPUT_RECORD_CHUNKS_H

#include "common/format/trace.h"
#include "model/process.h"

struct thread_chunks {
	struct gmon_thread_chunk thread;
	struct arcs arcs;
	ARRAY(uint32_t) nodes; /* their numbers, rising */
};

/* The events stay in the file; see trace_file.h. */
struct trace_chunks {
	struct gmon_trace_chunk trace;
	ARRAY(struct gmon_function_item) functions;
	ARRAY(uint64_t) buffer_offsets;
	uint64_t blocks_offset, blocks_size;
};

/* Numbers start at 1, so item i of an array has the number i + 1. */
struct process_chunks {
	struct gmon_process_chunk process;
	ARRAY(struct gmon_module_chunk) modules;
	ARRAY(struct thread_chunks) threads;
	ARRAY(struct gmon_node) nodes; /* one that is in no thread is all zero */
	ARRAY(uint64_t) times;
	struct trace_chunks trace;
};

/* Frees the threads, nodes and times, which are most of a record. */
void chunks_drop_samples(struct process_chunks *chunks);
void chunks_free(struct process_chunks *chunks);

/* Returns NULL for a mark. */
static inline struct mapping *pinned_mapping(const struct process *process, uint64_t address)
{
	uint64_t number = gmon_pinned_module(address);

	return number ? &process->mappings.items[number - 1] : NULL;
}

/* Turns a pinned address into the symbol table's.  Returns 0 for a mark or a missing module. */
uint64_t pinned_in_symtab(const struct symtab *symtab, const struct process *process,
			  uint64_t address);

#endif
