/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Turns the chunks of a record into the model's processes, threads, stacks and samples. */
#ifndef INPUT_RECORD_TO_MODEL_H
#define INPUT_RECORD_TO_MODEL_H

#include "model/profile.h"

/* Fills in what describes the process, its modules and its threads, from its chunks. */
void process_describe(struct process *process);

/*
 * Gives its threads their arcs and samples, and adds their stacks to the profile.  Each mapping
 * must know its module by now.  Only a process that keeps its chunks can be written to a sum.
 */
void process_add_to_profile(struct profile *profile, struct process *process, bool keeps_chunks);

#endif
