/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a gmon.out can hold of a process: the calls and samples of one module. */
#ifndef INPUT_RECORD_TO_CLASSIC_H
#define INPUT_RECORD_TO_CLASSIC_H

#include "input/record_chunks.h"
#include "symbols/object.h"

/* For the modules whose match is 0.  The profile is empty but for its path. */
void classic_view(struct profile *profile, const struct process *process,
		  const struct object *object);

#endif
