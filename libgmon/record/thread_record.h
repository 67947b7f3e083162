/* SPDX-License-Identifier: MIT */
/*
 * A thread's part of the record, which it gets at its first call or sample.
 * Ended threads keep theirs up to a limit; after that, threads that follow each
 * other share one, so that memory follows the number of live threads.
 */
#ifndef GMON_RECORD_THREAD_RECORD_H
#define GMON_RECORD_THREAD_RECORD_H

#include "record/arc_table.h"

/* All zero is none yet. */
struct gmon_thread_record {
	struct gmon_thread_chunk *_Atomic chunk;
	struct gmon_arc_table *_Atomic table;
	uint64_t number;
	uint32_t root; /* of its stacks, or 0 */
	size_t size;
	bool is_shared;
};

/* Ordinary. */
void gmon_thread_records_init(void);

/* Hook path.  For a new thread, with the account of one that has ended. */
void gmon_thread_record_inherit(struct gmon_thread_record *record);

/* Has the calling thread's name read when it ends. */
void gmon_thread_record_watch_end(struct gmon_thread_record *record);

/* For the calling thread's own: threads get their names after they start. */
void gmon_thread_record_read_name(struct gmon_thread_record *record);

/* These need the record lock, and the first two fail when memory runs out. */
bool gmon_thread_record_open(struct gmon_thread_record *record);
bool gmon_thread_record_grow(struct gmon_thread_record *record);
void gmon_thread_record_look_up_name(struct gmon_thread_record *record, int tid);

/* For the child of a fork. */
void gmon_thread_records_forget(void);

#endif
