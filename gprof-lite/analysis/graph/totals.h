/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Totals by module and by thread, each list with the costliest first. */
#ifndef ANALYSIS_GRAPH_TOTALS_H
#define ANALYSIS_GRAPH_TOTALS_H

#include "query/costs.h"

struct module_total {
	const char *name, *path; /* a placeholder has no path */
	double self, on_stack; /* in it, and with it anywhere on the stack */
	uint64_t calls;
};

struct module_totals {
	struct module_total *items;
	size_t length, capacity;
	const struct measure *measure;
	double total;
};

void module_totals_init(struct module_totals *totals, const struct costs *costs);

struct thread_total {
	const struct thread *thread;
	double self;
	uint64_t calls;
	bool has_times;
	double first_ns, last_ns; /* of its samples, since its process's profile opened */
};

struct thread_totals {
	struct thread_total *items;
	size_t length, capacity;
	const struct measure *measure;
	double total, unsampled; /* the latter is part of the former, and no thread's */
};

/* The costs must have their shares.  An idle thread has neither samples nor counted calls. */
void thread_totals_init(struct thread_totals *totals, const struct costs *costs, bool with_idle);

#endif
