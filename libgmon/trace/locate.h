/* SPDX-License-Identifier: MIT */
/*
 * Finds a hook's place among the open calls.  Addresses alone cannot tell that, since a frame may
 * be of any size and a coroutine's stack may lie anywhere, even inside another.  So the stack is
 * walked, up to an open call or else to its base, which tells it from all others.  All hook path.
 */
#ifndef GMON_TRACE_LOCATE_H
#define GMON_TRACE_LOCATE_H

#include "trace/update.h"

#define GMON_NO_DEPTH UINT32_MAX

/*
 * Switches the trace to the hook's stack, and returns how many calls are open around the hook's.
 * Any further ones are on the same stack, and are over unless they have the hook's entry_sp.
 * Returns GMON_NO_DEPTH if the thread can no longer be traced.
 */
uint32_t gmon_locate_hook(struct gmon_update *update);

#endif
