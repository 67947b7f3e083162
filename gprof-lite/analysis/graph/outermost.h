/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds where recursion starts in a tree of frames, so that no sample counts twice. */
#ifndef ANALYSIS_GRAPH_OUTERMOST_H
#define ANALYSIS_GRAPH_OUTERMOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct keyed_frame {
	uint32_t parent; /* an earlier frame */
	uint32_t key; /* below the key count */
	bool is_outermost; /* the result: no ancestor but the first frame has its key */
};

void outermost_mark(struct keyed_frame *frames, size_t count, size_t key_count);

#endif
