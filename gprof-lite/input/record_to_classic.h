/* SPDX-License-Identifier: GPL-3.0-or-later */
/* What a gmon.out can hold of a process: the calls and samples of one module. */
#ifndef INPUT_RECORD_TO_CLASSIC_H
#define INPUT_RECORD_TO_CLASSIC_H

#include "input/classic_file.h"

/* That module is the object, and has the position 0.  The file is empty at first. */
void record_to_classic(struct classic_file *file, const struct process *process,
		       const struct object *object);

#endif
