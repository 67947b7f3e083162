/* SPDX-License-Identifier: MIT */
/* Takes the stack of the code that a sample has interrupted, in the form that the record has. */
#ifndef GMON_SAMPLE_SAMPLED_STACK_H
#define GMON_SAMPLE_SAMPLED_STACK_H

#include "os/sample_source.h"
#include "unwind/walk.h"

/* The stack gets at least one frame, which may be a mark.  The record must exist. */
void gmon_unwind_sample(struct gmon_unwinder *unwinder, const struct gmon_sample *sample);

/* Leaves the stack with the profiler as its only frame. */
void gmon_stack_give_to_profiler(struct gmon_stack *stack);

#endif
