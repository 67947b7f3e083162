/* SPDX-License-Identifier: MIT */
/* The instructions by which a function ends its call. */
#ifndef GMON_RUN_EXITS_H
#define GMON_RUN_EXITS_H

#include "scan/code_map.h"

struct exits {
	const struct instruction **items; /* returns and tail calls, in order */
	size_t length, capacity;
};

/* Replaces the list with the function's exits.  Returns NULL, or why they are not all known. */
const char *exits_find(struct exits *exits, const struct code_map *map,
		       const struct function *function);

bool exits_have(const struct exits *exits, const struct instruction *instruction);

/* Whether the callee may leave by a tail call, so that only its caller can see the call end. */
bool call_may_end_unseen(const struct code_map *map, const struct instruction *call);

#endif
