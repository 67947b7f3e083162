/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Where a thread was as its trace, or the range of time, ended. */
#ifndef ANALYSIS_TRACE_LAST_STATE_H
#define ANALYSIS_TRACE_LAST_STATE_H

#include "analysis/trace/replay.h"

struct steps {
	struct step *items;
	size_t length, capacity;
};

/* It owns the texts of its steps. */
struct last_state {
	struct steps open; /* the innermost call first */
	struct steps events; /* the oldest first */
	uint64_t unlisted; /* open calls outside those */
	bool has_ended, has_jumped; /* the thread; the innermost call, by a tail call */
	double end_ns;
	struct spent quiet; /* since the last event */
};

void last_state_init(struct last_state *state, const struct traces *traces,
		     const struct traced_thread *thread, size_t most_events);
void last_state_fini(struct last_state *state);

#endif
