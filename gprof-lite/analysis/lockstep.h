/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds threads that repeat themselves in step with the kernel's tick.  If only the tick samples
 * such a thread, it is seen at the same few points of each round, however long it runs.
 */
#ifndef ANALYSIS_LOCKSTEP_H
#define ANALYSIS_LOCKSTEP_H

#include "input/recording.h"

/* The time that is sampled in such threads. */
double lockstep_time_ns(const struct process *process);

#endif
