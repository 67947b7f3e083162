/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the blocks of a process's trace, which stay on disk until they are asked for. */
#ifndef INPUT_TRACE_FILE_H
#define INPUT_TRACE_FILE_H

#include "input/record_chunks.h"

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

/* It owns the copies. */
struct trace_file {
	const struct recording *recording;
	const struct process *process;
	char *path; /* of the file with the blocks */
	int fd;
	ARRAY(struct block_place) blocks;
	ARRAY(struct stream) streams;
	struct error *damage; /* the first, or NULL */
};

/* The process has a trace.  The file is the caller's to finish whatever the result. */
struct error *trace_file_open(struct trace_file *file, const struct recording *recording,
			      const struct process *process);
void trace_file_fini(struct trace_file *file);

/* Into GMON_BLOCK_SIZE bytes, in our byte order.  Fails if it is damaged or has been replaced. */
bool trace_file_read(struct trace_file *file, const struct block_place *place,
		     struct gmon_block *block);

void trace_file_set_damage(struct trace_file *file, const struct block_place *place);

#endif
