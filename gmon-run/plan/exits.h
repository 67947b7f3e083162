/* SPDX-License-Identifier: MIT */
/* The instructions by which a function ends its call. */
#ifndef GMON_RUN_EXITS_H
#define GMON_RUN_EXITS_H

#include "plan/survey.h"

struct exits {
	const struct instruction **items; /* returns and tail calls, in order */
	size_t length, capacity;
};

/* Replaces the list.  Returns NULL, or why they are not all known. */
const char *exits_find(struct exits *exits, const struct survey *survey,
		       const struct function *function);

bool exits_have(const struct exits *exits, const struct instruction *instruction);

/* For a call whose callee may make a tail call, so that only its caller can see it end. */
bool call_may_end_unseen(const struct survey *survey, const struct instruction *call);

#endif
