/* SPDX-License-Identifier: MIT */
/*
 * Moves a signal that has just been delivered to another stack.  The kernel's frame is copied
 * there, and the context in the original is changed, so that returning from our handler starts
 * the host's.  That one returns through the copy, and nothing of it stays on the first stack.
 *
 * Each CPU's signal_context.h has the details:
 *   GMON_FRAME_HEAD      the bytes before the first of the signal's details and its context
 *   gmon_frame_can_move  whether the calling thread allows all this
 *   gmon_frame_relocate  mends the pointers by which a copy refers to itself
 *   gmon_frame_enter     makes a context that of a handler at its first instruction
 */
#ifndef GMON_OS_LINUX_HOST_SIGNAL_FRAME_H
#define GMON_OS_LINUX_HOST_SIGNAL_FRAME_H

#include "common/elf/image.h"
#include "os/linux/kernel.h"

/* Whether the calling thread's frames can be moved at all. */
bool gmon_signal_frames_can_move(void);

/*
 * Moves the frame, which reaches up to the end given, to the top of the room.  Fails if the
 * handler would have too little left.  After a success the caller must return to the kernel.
 */
bool gmon_signal_frame_move(const struct gmon_delivery *delivery, uintptr_t end,
			    struct gmon_range room);

#endif
