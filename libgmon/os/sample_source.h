/* SPDX-License-Identifier: MIT */
/*
 * Interrupts each thread in step with its CPU time, and says how much of that time each sample
 * stands for.  No call of the host's may fail or end early because of it.
 */
#ifndef GMON_OS_SAMPLE_SOURCE_H
#define GMON_OS_SAMPLE_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/elf/cpu_abi.h"
#include "common/settings/variables.h"
#include "os/signals.h"

/* One thread's clocks.  When the thread has ended, they can serve another. */
struct gmon_sample_source;

struct gmon_sample {
	void *thread; /* as it was given to gmon_sample_source_attach */
	struct gmon_registers registers; /* of the interrupted code */
	bool is_tick; /* it came at a tick of the kernel, which a program may keep in step with */

	/* gmon_sample_weigh fills in the rest. */
	int64_t cpu_ns; /* on the thread's clock */
	long period_ns;
	uint64_t periods; /* that it stands for, which is often 0 */
};

/*
 * Runs while the sampled thread stands still, with signals blocked.  It must not change errno.  On
 * Linux it runs in that thread, which the tracer and a thread's first sample still rely on.
 */
typedef void gmon_sample_handler(struct gmon_sample *sample);

/*
 * Needs the control lock.  Sets the period of samples, or stops them if it is 0.  Returns whether
 * that is a change, which each source then follows when it is updated.
 */
bool gmon_sample_sources_configure(long period_ns, enum gmon_clock_choice choice,
				   gmon_sample_handler *handler);
void gmon_sample_source_update(struct gmon_sample_source *source);

/* Hook path.  Makes a source, which is never freed.  Returns NULL when memory runs out. */
struct gmon_sample_source *gmon_sample_source_new(void);

/*
 * Hook path, with signals blocked.  Gives the source to the calling thread, whose id and own mask
 * these are.  After a failure the thread gets no samples.
 */
void gmon_sample_source_attach(struct gmon_sample_source *source, void *thread, int tid,
			       gmon_sigset mask);

/* Ordinary.  Does for the calling thread what attaching leaves out, such as using a finer clock. */
void gmon_sample_source_complete(void);

/* The next three are for the handler, and about its sample.  It calls the first once for each
 * sample. */
void gmon_sample_weigh(struct gmon_sample *sample);

/* Says how long the handler has taken, so that the next sample does not count that time again. */
void gmon_sample_note_cost(int64_t cost_ns);

/* How far the thread's samples can be trusted; the members are those of gmon_thread_chunk. */
struct gmon_sample_quality {
	bool is_ticks_only;
	uint64_t tick_error_ns, sleeps, preempted_percent;
};
struct gmon_sample_quality gmon_sample_quality(void);

/* For the child of a fork, in which no source of the parent's may be used. */
void gmon_sample_sources_forget(void);

/* The rest are about the samples of all threads, since the last reset. */
void gmon_sample_sources_reset(enum gmon_clock_choice choice);

/* The time between the kernel's ticks, and whether samples can come only at those. */
uint64_t gmon_samples_tick_ns(void);
bool gmon_samples_are_ticks_only(void);

/* Whether chance can explain such a difference between the samples and the CPU clock. */
bool gmon_samples_error_is_chance(int64_t error_ns);

/*
 * Whether samples cannot tell where system time was spent, and that is more than the user time
 * divided by the divisor.
 */
bool gmon_samples_misplace_system_time(int divisor);

#endif
