/* SPDX-License-Identifier: MIT */
/*
 * The collector that counts calls.  The hooks in arch/ count a call whose caller and callee have a
 * slot in the thread's table, and come here for any other.
 */
#ifndef GMON_COUNT_COUNTER_H
#define GMON_COUNT_COUNTER_H

#include "record/collector.h"

extern GMON_HIDDEN const struct gmon_collector gmon_counter;

#endif
