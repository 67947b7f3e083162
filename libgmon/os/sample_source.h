/* SPDX-License-Identifier: MIT */
/*
 * Interrupts each thread in step with its CPU time, and says how much of that time each sample
 * stands for.  No call of the host's may fail or end early because of it.
 */
#ifndef GMON_OS_SAMPLE_SOURCE_H
#define GMON_OS_SAMPLE_SOURCE_H

#include <stdbool.h>
#include <stdint.h>

#include "common/settings/variables.h"
#include "os/signals.h"

/* One thread's clocks.  When the thread has ended, they can serve another. */
struct gmon_sample_source;

struct gmon_sample {
	const void *context; /* the interrupted registers, in the system's form */
	bool is_tick; /* it came at a tick of the kernel, which a program may keep in step with */

	/* gmon_sample_weigh fills in the rest. */
	int64_t cpu_ns; /* on the thread's clock */
	long period_ns;
	uint64_t periods; /* that it stands for, which is often 0 */
};

/* Runs as part of the interrupted thread, with signals blocked.  It must not change errno. */
typedef void gmon_sample_handler(struct gmon_sample *sample);

/* Needs the control lock.  Samples all attached threads at this period, or none if it is 0. */
void gmon_sample_sources_run(long period_ns, enum gmon_clock_choice choice,
			     gmon_sample_handler *handler);

/*
 * Hook path, with signals blocked; the id and mask are the calling thread's.  Gives it the
 * source, making it first if it is NULL.  After a failure the thread gets no samples.
 */
void gmon_sample_source_attach(struct gmon_sample_source **source, int tid, gmon_sigset mask);

/* Ordinary.  Does for the calling thread what attaching leaves out, such as using a finer clock. */
void gmon_sample_source_complete(void);

/* The next four are for the handler.  It calls the first once for each sample. */
void gmon_sample_weigh(struct gmon_sample *sample);

/* A register by its number in unwind tables, up to GMON_DWARF_PC; or GMON_DWARF_VECTOR_LENGTH. */
uintptr_t gmon_sample_register(const struct gmon_sample *sample, unsigned number);

/* Says how long the handler has taken, so that the next sample does not count that time again. */
void gmon_sample_note_cost(int64_t cost_ns);

/* How far the thread's samples can be trusted; the members are those of gmon_thread_chunk. */
struct gmon_sample_quality {
	bool is_ticks_only;
	uint64_t tick_error_ns, sleeps, preempted_percent;
};
struct gmon_sample_quality gmon_sample_quality(void);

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
