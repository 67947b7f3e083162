/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Chooses the reports, and does the analyses that they need. */
#ifndef RESULTS_H
#define RESULTS_H

#include "inputs.h"

/* Each is empty unless one of the reports needs it. */
struct results {
	const struct inputs *inputs;
	unsigned reports;
	struct source source;
	struct locator locator, line_locator;
	struct selection selection;
	struct tally tally, line_tally;
	struct graph graph;
	struct executions executions;
	struct listing listing;
	struct link_order link_order;
	struct profile sum;
};

/* The results are all zero, and are the caller's to finish whatever happens. */
struct error *results_find(struct results *results, const struct inputs *inputs);
void results_fini(struct results *results);

#endif
