/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * The one way from the model to every report.  A query applies a selection to the samples of one
 * measure and to the arcs, and sums what is left.  It does not change the profile.
 */
#ifndef QUERY_QUERY_H
#define QUERY_QUERY_H

#include "query/costs.h"

/* The original of the selection must outlive the costs. */
void query(struct costs *costs, const struct selection *selection, enum measure_id measure);

/*
 * The first step of a query: returns a copy of the series' samples, for the caller to free.  In a
 * range of time, each has only the value of its moments in that range.
 */
struct sample *query_samples(const struct thread *thread, const struct series *series,
			     struct time_range range);

#endif
