/* SPDX-License-Identifier: MIT */
/*
 * A thread's part of the record, which it gets when a collector first has data for it.  Threads
 * that have ended keep theirs up to a limit.  After that, threads that follow each other share one,
 * so that memory follows the number of live threads.
 */
#ifndef GMON_RECORD_THREAD_RECORD_H
#define GMON_RECORD_THREAD_RECORD_H

#include "common/format/record.h"

/* All zero is none yet. */
struct gmon_thread_record {
	struct gmon_thread_chunk *_Atomic chunk;
	uint64_t number; /* by which other chunks refer to the thread */
	size_t size; /* the bytes of the record that it takes; collectors add theirs */
	bool is_shared;
};

/*
 * Hook path.  For a new thread that takes over from one that has ended.  It keeps the chunk only if
 * that is shared, and then the collectors go on adding to what they have there.
 */
void gmon_thread_record_inherit(struct gmon_thread_record *record);

/* These two are for the calling thread, which may have changed its name since it started. */
void gmon_thread_record_read_name(struct gmon_thread_record *record);
void gmon_thread_record_end(struct gmon_thread_record *record);

/* The rest need the record lock. */

/* Gives the calling thread a chunk if it has none.  Fails when memory runs out. */
bool gmon_thread_record_open(struct gmon_thread_record *record);

/* Reads the name of any thread that still runs. */
void gmon_thread_record_look_up_name(struct gmon_thread_record *record, int tid);

/* For the child of a fork. */
void gmon_thread_records_forget(void);

#endif
