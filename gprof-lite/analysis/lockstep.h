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

/*
 * On a crowded CPU, a thread may lose its turn at a call of its own, such as one that reads its
 * CPU clock, and get the next turn at a tick.  The code just after that call is then seldom
 * sampled.  This is the CPU time, sampled by the tick alone, whose turns ended between ticks.
 */
double lockstep_crowded_time_ns(const struct process *process);

#endif
