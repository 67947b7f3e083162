/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a record holds.  Every address in it is pinned, or a mark. */
#ifndef INPUT_RECORD_CHUNKS_H
#define INPUT_RECORD_CHUNKS_H

#include "base/error.h"
#include "common/format/trace.h"
#include "common/format/uncounted.h"
#include "input/classic_file.h"

struct recorded_module {
	struct gmon_module_chunk chunk;
	char *path;
	bool is_used, has_calls;
	uint32_t match; /* for analysis: the module of the symbol table that it is */
};

struct recorded_thread {
	struct gmon_thread_chunk chunk;
	ARRAY(struct arc) arcs; /* a pair may be listed more than once */
	ARRAY(uint32_t) nodes; /* their numbers, rising */
};

/* Its module is 0, or one that the process has. */
struct recorded_uncounted {
	struct gmon_uncounted_chunk chunk;
	ARRAY(struct gmon_uncounted_range) ranges;
};

/* Its events stay in the file; see trace_file.h. */
struct recorded_trace {
	bool exists;
	struct gmon_trace_chunk chunk;
	ARRAY(struct gmon_function_item) functions;
	ARRAY(uint64_t) buffer_offsets;
	uint64_t blocks_offset, blocks_size;
};

/* Numbers start at 1, so item i of an array has the number i + 1. */
struct process {
	struct gmon_process_chunk chunk;
	ARRAY(struct recorded_module) modules;
	ARRAY(struct recorded_uncounted) uncounted;
	ARRAY(struct recorded_thread) threads;
	ARRAY(struct gmon_node) nodes; /* one that is in no thread is all zero */
	ARRAY(uint64_t) times;
	uint64_t calls;
	struct recorded_trace trace;
};

/* It owns all that it points to, but for the profile's path. */
struct recording {
	char *path;
	const char *profile_path; /* of the gmon.out that it was found for, or NULL */
	bool is_repeat; /* for analysis: another recording stands for it */
	double modified;
	struct gmon_record_header header;
	bool big_endian, is_running;
	bool is_file; /* that can be opened again */
	ARRAY(struct process) processes; /* at least one */
	struct error *damage; /* the first, or NULL; nothing after it was read */
};

void recording_free(struct recording *recording);

static inline void recording_fini(struct recording **recording)
{
	recording_free(*recording);
}

/* Rises from each state of a process to the next; never 0.  For a record of one process. */
static inline uint64_t recording_progress(const struct recording *recording)
{
	const struct gmon_process_chunk *chunk = &recording->processes.items->chunk;
	uint64_t rank = 1;

	/* A live record goes on from where it was sealed, but may lack what the sealed one has. */
	if (recording->header.form == GMON_FORM_LIVE)
		rank = chunk->flags & GMON_PROCESS_FINISHED ? 0 : 2 + recording->is_running;
	return 1 + ((chunk->wall_ns & UINT64_MAX >> 3) << 2 | rank);
}

static inline double process_period_ns(const struct process *process)
{
	return 1e9 / (double)process->chunk.rate_hz;
}

/* NULL for a mark. */
static inline struct recorded_module *process_module(const struct process *process,
						     uint64_t address)
{
	uint64_t number = gmon_pinned_module(address);

	return number ? &process->modules.items[number - 1] : NULL;
}

static inline uint64_t module_link_address(const struct recorded_module *module, uint64_t pinned)
{
	return module->chunk.low - module->chunk.bias + gmon_pinned_offset(pinned);
}

/* Where the record of a gmon.out usually is; for the caller to free. */
char *record_path_of(const char *profile_path);

/* Each entry of its times that counts stands for so many periods. */
uint64_t process_time_stride(const struct process *process);

/* The entry for the period at that many strides, or 0 if it has none. */
uint64_t process_time_entry(const struct process *process, uint64_t strides);
uint64_t process_time_count(const struct process *process);

/* Since the start of the run. */
static inline double process_entry_time_ns(const struct process *process, uint64_t entry)
{
	return (double)(int64_t)(process->chunk.start_ns - process->chunk.run_start_ns) +
	       (double)(entry >> GMON_NODE_BITS) * GMON_TIME_UNIT_NS;
}

#endif
