/* SPDX-License-Identifier: MIT */
/*
 * The list of the threads that the runtime has met.  Entries stay in it for good, so it can be read
 * without a lock.  A new thread takes over the entry of one that has ended, so memory follows the
 * number of live threads.
 *
 * Nothing is freed when a thread ends, because its key destructors run counted code after any of
 * ours.  The system is asked later whether it is gone.
 */
#ifndef GMON_RECORD_THREADS_H
#define GMON_RECORD_THREADS_H

#include "os/thread.h"
#include "record/collector.h"
#include "record/thread_record.h"

/* The collectors' states follow it in memory. */
struct gmon_thread {
	struct gmon_thread *next;
	_Atomic int tid;
	struct gmon_thread_record record;
};

/* The calling thread's entry, or NULL if it has none yet. */
extern GMON_THREAD_LOCAL struct gmon_thread *gmon_self;

/* Hook path.  The same, but it makes one and tells the collectors.  NULL if there can be none. */
struct gmon_thread *gmon_thread_self(void);

/* Hook path.  Spares that one's system call, for a caller that knows gmon_process_is_owner holds.
 */
struct gmon_thread *gmon_thread_join(void);

/* Hook path.  A collector's state for the thread.  In a new entry it is all zeros. */
void *gmon_thread_state(struct gmon_thread *thread, const struct gmon_thread_room *room);

/* Hook path.  Whether the caller is another task that has gmon_self's thread-local storage. */
GMON_INLINE bool gmon_is_intruder(void)
{
	const struct gmon_thread *self = gmon_self;

	return self && gmon_thread_intrudes_on(self->tid);
}

struct gmon_thread *gmon_thread_first(void);

#define GMON_FOR_EACH_THREAD(thread)                                                               \
	for (struct gmon_thread * (thread) = gmon_thread_first(); (thread);                        \
	     (thread) = (thread)->next)

/* For the child of a fork: leaves the parent's entries behind, untouched. */
void gmon_threads_forget(void);

#endif
