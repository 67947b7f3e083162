/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What the user must know about a trace.  Damage shows only as it is read, so these come last. */
#ifndef ANALYSIS_TRACE_TRACE_NOTES_H
#define ANALYSIS_TRACE_TRACE_NOTES_H

#include "analysis/trace/call_stats.h"
#include "analysis/trace/timeline.h"

/* The error for a report that needs a trace, when the runs have none. */
struct error *trace_missing_error(const struct profile *profile);

/* Tells of events that are missing. */
void diagnose_trace_files(const struct traces *traces, struct notes *notes);

/* Tells of time that may be in the wrong call.  The total is the report's, or NULL for all. */
void diagnose_trace_times(const struct traces *traces, const struct spent *total,
			  struct notes *notes);

/* Tells of a range of time that starts after the run. */
void diagnose_trace_range(const struct traces *traces, struct notes *notes);

void diagnose_call_stats(const struct call_stats *stats, const struct traces *traces,
			 struct notes *notes);

/* The holder is the start of a sentence, as in "the time line has". */
void diagnose_timeline(const struct timeline_budget *budget, const char *holder,
		       struct notes *notes);

#endif
