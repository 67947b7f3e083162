/* SPDX-License-Identifier: MIT */
/*
 * What the runtime keeps for each thread.  Entries stay in one list for good.
 * A new thread takes over the entry of one that has ended, so
 * memory follows the number of live threads.
 *
 * Nothing is freed when a thread ends, because its key destructors run counted
 * code after any of ours; the kernel is asked later whether it is gone.
 */
#ifndef GMON_RECORD_THREADS_H
#define GMON_RECORD_THREADS_H

#include "os/mutex.h"
#include "record/thread_record.h"
#include "sample/ready_time.h"
#include "sample/sampler.h"
#include "unwind/walk.h"

struct gmon_thread {
	struct gmon_thread *next;
	_Atomic int tid;
	struct gmon_thread_record record;
	unsigned losses_before_try;
	struct gmon_unwinder *unwinder; /* from its first sample on */
	struct gmon_thread_samples samples;
	struct gmon_ready_time ready_time;
	uint64_t profil_carry_ns;
	struct gmon_timer timer;
	void *altstack;
	struct gmon_thread_trace *trace; /* from its first traced call on; or an earlier thread's */
	/* What pthread_create hands to the thread that it starts. */
	struct {
		void *(*routine)(void *);
		void *argument;
		bool signal_masked;
		gmon_mutex preparing; /* held by the creator until the event is there */
		struct gmon_perf_clock event;
	} launch;
};

/* NULL until the thread has joined. */
extern GMON_THREAD_LOCAL struct gmon_thread *gmon_self;

struct gmon_thread *gmon_thread_first(void);

#define GMON_FOR_EACH_THREAD(thread)                                                               \
	for (struct gmon_thread * (thread) = gmon_thread_first(); (thread);                        \
	     (thread) = (thread)->next)

/* These are hook path, and return NULL when there is no entry to be had. */

/* The calling thread's entry; its first call starts the thread's timer. */
struct gmon_thread *gmon_thread_self(void);

/* An entry for a thread to come, which adopts it unless it is released. */
struct gmon_thread *gmon_thread_reserve(void);
void gmon_thread_adopt(struct gmon_thread *reserved);
void gmon_thread_release(struct gmon_thread *reserved);

/* For the child of a fork: leave the parent's entries behind, untouched. */
void gmon_threads_forget(void);

#endif
