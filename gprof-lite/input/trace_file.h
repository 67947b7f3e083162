/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the blocks of a process's trace, which stay on disk until they are asked for. */
#ifndef INPUT_TRACE_FILE_H
#define INPUT_TRACE_FILE_H

#include "model/process.h"

struct block_place {
	uint64_t stream, sequence, thread, tid, start_ticks;
	uint64_t offset, size;
	struct gmon_block *copy; /* of a thread's buffer, with its words; or NULL */
};

/* The blocks of one thread, in order.  Some may be missing. */
struct stream {
	struct trace_file *file;
	const struct block_place *items;
	size_t length;
};

/* What holds for a whole trace; see the trace chunk in gmon.rec(5). */
struct trace_facts {
	bool has_times;
	bool has_wrapped, is_full, was_unwritable, was_disturbed, has_lost_stack,
		had_shared_storage;
	uint64_t start_ns, start_ticks, latest_ticks;
	double tick_ns;
	double inner_ticks, whole_ticks, call_ticks; /* what hooks and calls cost */
	double cost_factor; /* by which samples have found the hooks dearer than that */
	uint64_t size_limit, lost_calls;
};

struct traced_function {
	uint32_t symbol;
	const char *libc_name; /* set instead for a call of libc; else NULL */
};

/* The trace of one process.  It owns the copies of buffers that its blocks point to. */
struct trace_file {
	const struct process *process;
	struct trace_facts facts;
	ARRAY(struct traced_function) functions; /* the one with the number 1 comes first */
	char *path; /* of the file with the blocks */
	int fd;
	ARRAY(struct block_place) blocks;
	ARRAY(struct stream) streams;
	struct error *damage; /* the first, or NULL */
};

/* The process must have a trace.  The file is the caller's to finish whatever the result. */
struct error *trace_file_open(struct trace_file *file, const struct process *process,
			      const struct symtab *symtab);
void trace_file_fini(struct trace_file *file);

/*
 * Reads a block into GMON_BLOCK_SIZE bytes, in our byte order.  Fails if it is damaged or replaced.
 */
bool trace_file_read(struct trace_file *file, const struct block_place *place,
		     struct gmon_block *block);

void trace_file_set_damage(struct trace_file *file, const struct block_place *place);

#endif
