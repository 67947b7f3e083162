/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the reports, and does the analyses that they need. */
#ifndef CLI_RESULTS_H
#define CLI_RESULTS_H

#include "load/inputs.h"

/* Each is empty unless one of the reports needs it. */
struct results {
	const struct inputs *inputs;
	unsigned reports;
	struct source source;
	struct locator locator, line_locator;
	struct selection selection;
	struct tail_calls tail_calls;
	struct stacks stacks;
	struct module_totals modules;
	struct thread_totals threads;
	struct tally tally, line_tally;
	struct graph graph;
	struct executions executions;
	struct annotation annotation;
	struct link_order link_order;
	struct views views;
	struct profile sum;
	char *sum_record_path; /* NULL if the sum gets no record */
};

/* The results are all zero, and are the caller's to finish whatever happens. */
struct error *results_find(struct results *results, const struct inputs *inputs);

/* Replaces the analyses by those of one thread. */
void results_turn_to(struct results *results, struct run_thread thread);

void results_fini(struct results *results);

#endif
