/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What one thread did: its counted calls, and its samples of each measure. */
#ifndef MODEL_THREAD_H
#define MODEL_THREAD_H

#include <stdint.h>

#include "base/memory.h"
#include "model/measure.h"

/* The caller of an arc that has none: no call returns to this address. */
enum { NO_CALLER = 0 };

/* Calls from one place to one function.  The caller is the address that they return to. */
struct arc {
	uint64_t caller, callee, count;
};

struct arcs {
	struct arc *items;
	size_t length, capacity;
};

/* The sum of all samples that have one stack and one address. */
struct sample {
	uint32_t stack; /* the number of its innermost frame */
	uint32_t thread; /* only in the costs of a query: a position in the selection's threads */
	uint64_t address; /* 0 if there is none, as for unsampled time */
	uint64_t width; /* of a histogram's bin, whose samples may be anywhere in so many bytes */
	double value;
	uint32_t folded; /* only in the costs of a query: the symbol that own code has called, or 0
			  */
};

/* When a sample was taken. */
struct moment {
	uint32_t sample; /* a position in the samples that go with it */
	bool is_tick; /* the kernel's tick took it, and not a perf event */
	double time_ns; /* since its process started to record */
};

/*
 * One thread's samples of one measure.  The sums are exact.  A long run keeps only some of the
 * moments, and each of those then stands for more.
 */
struct series {
	ARRAY(struct sample) samples; /* by the numbers of their stacks */
	ARRAY(struct moment) moments;
	double value_per_moment;
};

struct thread {
	const struct process *process;
	uint64_t tid; /* 0 if it stands for several threads */
	uint64_t thread_count;
	char name[16];

	/* These tell how fair its sampling was; see the thread chunk in gmon.rec(5). */
	bool is_ticks_only;
	uint64_t sleeps, tick_error_ns, preempted_percent;

	uint32_t first_frame, end_frame; /* its part of the profile's tree of stacks */
	struct arcs arcs; /* a pair may be listed more than once */
	struct series series[MEASURE_COUNT];
};

static inline void thread_fini(struct thread *thread)
{
	free(thread->arcs.items);
	for (int measure = 0; measure < MEASURE_COUNT; measure++) {
		free(thread->series[measure].samples.items);
		free(thread->series[measure].moments.items);
	}
}

#endif
