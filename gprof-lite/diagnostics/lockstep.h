/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds threads that repeat themselves in step with the kernel's tick.  If only the tick samples
 * such a thread, it is seen at the same few points of each round, however long it runs.
 */
#ifndef DIAGNOSTICS_LOCKSTEP_H
#define DIAGNOSTICS_LOCKSTEP_H

#include "model/profile.h"

/* The CPU time of such threads. */
struct lockstep {
	double in_step_ns;
	/*
	 * On a crowded CPU, a busy thread may lose its turn at a call of its own, such as one that
	 * reads its CPU clock, and get the next turn at a tick.  The code just after that call is
	 * then seldom sampled.  The record does not show whether that happened, only that it could.
	 */
	double crowded_ns;
};

void lockstep_add(struct lockstep *lockstep, const struct process *process,
		  const struct stack_tree *stacks);

#endif
