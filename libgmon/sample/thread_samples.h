/* SPDX-License-Identifier: MIT */
/* Puts one thread's samples into the record: walks the stack, and adds it to the tree. */
#ifndef GMON_SAMPLE_THREAD_SAMPLES_H
#define GMON_SAMPLE_THREAD_SAMPLES_H

#include "os/sample_source.h"
#include "record/threads.h"

struct gmon_unwinder;

/* All zero is a thread without samples. */
struct gmon_thread_samples {
	struct gmon_unwinder *unwinder; /* from the first sample on, and kept for later threads */
	uint32_t root; /* of its stacks in the tree, or 0 */

	/* The hook path has no memset, so a new thread's first sample clears what follows. */
	bool is_inherited;
	struct gmon_sample_costs {
		uint64_t sample_count;
		int64_t handler_ns; /* spent on samples, and not yet charged to the profiler */

		/*
		 * Deep stacks at a high rate would starve the host.  So after each walk, samples
		 * from the same clock only save up their periods for a while.
		 */
		struct gmon_rest {
			int64_t until_ns; /* on the thread's CPU clock */
			uint64_t periods;
		} tick_rest, other_rest;
	} costs;
};

/* Hook path.  For a thread that has just got its entry. */
void gmon_thread_samples_inherit(struct gmon_thread_samples *samples,
				 const struct gmon_thread *thread);

/* In the handler.  If it records the sample, it completes the note and tells the collectors. */
void gmon_thread_samples_add(struct gmon_thread *thread, struct gmon_thread_samples *samples,
			     const struct gmon_sample *sample, struct gmon_sample_note *note);

#endif
