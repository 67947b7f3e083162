/* SPDX-License-Identifier: MIT */
/* Measures what the hooks cost, by running them on a lane of its own.  It needs the record lock. */
#ifndef GMON_TRACE_EVENTS_CALIBRATION_H
#define GMON_TRACE_EVENTS_CALIBRATION_H

#include "trace/thread/thread_trace.h"

/* For one call, in ticks shifted left by GMON_COST_BITS. */
struct gmon_costs {
	uint64_t call; /* of an empty function without hooks, which the others do not include */
	uint64_t whole, inner; /* of a traced call, and the part between its time stamps */
	uint64_t skipped, dropped; /* of one that is not traced, and one below the minimum */
	uint64_t factor; /* see struct gmon_trace_chunk */
};

void gmon_calibration_start(struct gmon_costs *costs, enum gmon_site_kind hook);

/* Averages one more brief measurement in. */
void gmon_calibration_refine(struct gmon_costs *costs);

/* Settles the cost in a lane's full block, and returns the one to start the next with. */
uint64_t gmon_calibration_end_block(struct gmon_costs *costs, const struct gmon_lane *busy);

/* Empty functions, from the CPU's folder: one without hooks, and one with those of a kind. */
typedef void gmon_probe(void);
GMON_HIDDEN gmon_probe gmon_probe_plain;
gmon_probe *gmon_probe_for(enum gmon_site_kind hook);

#endif
