/* SPDX-License-Identifier: MIT */
/* What a hook has seen. */
#ifndef GMON_TRACE_THREAD_HOOK_EVENT_H
#define GMON_TRACE_THREAD_HOOK_EVENT_H

#include "trace/thread/thread_trace.h"

struct gmon_sighting {
	enum { GMON_SAW_ENTRY = 1, GMON_SAW_EXIT, GMON_SAW_MARK } kind;
	bool is_late; /* it waited in the queue, so the stack has changed */
	const struct gmon_site *site; /* of an entry */
	uintptr_t slot, return_address; /* the latter is 0 if it is not known */
	struct gmon_position position; /* to walk from; if it is late, where that walk ended */
	uintptr_t function; /* of an exit, if its hook is told that */
	uintptr_t jump_target; /* of an exit that is a tail call, as in a frame */
	const char *text; /* of a mark, or the detail of an entry; or NULL */
	uint64_t ticks, own_ticks; /* if it is late; the latter since the one before */
};

/* Member by member, since for an initializer some CPUs call memset.  It lacks a position. */
GMON_INLINE void gmon_sighting_start(struct gmon_sighting *sighting, uintptr_t slot,
				     uintptr_t return_address)
{
	sighting->is_late = false;
	sighting->site = NULL;
	sighting->slot = slot;
	sighting->return_address = return_address;
	sighting->function = sighting->jump_target = 0;
	sighting->text = NULL;
	sighting->ticks = sighting->own_ticks = 0;
}

/* The function that uses this must not return before the sighting has been submitted. */
#define GMON_SIGHT_FROM_HERE(sighting)                                                             \
	gmon_position_take(&(sighting)->position, __builtin_frame_address(0))

/* A sighting while it is applied to a lane. */
struct gmon_step {
	struct gmon_lane *lane;
	const struct gmon_sighting *sighting;
	uint64_t ticks; /* from before any of its work */
	bool is_outermost; /* on its stack, which is then the lane's vacant one */
};

#endif
