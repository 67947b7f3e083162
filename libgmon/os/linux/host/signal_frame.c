/* SPDX-License-Identifier: MIT */
#include "os/linux/host/signal_frame.h"

#include <string.h>

#include "os/valgrind.h"
#include "signal_context.h"

enum {
	/* The strictest alignment that any CPU's saved registers need. */
	FRAME_ALIGNMENT = 64,
	/* The stack that the handler needs, with the hooks that it calls. */
	LEAST_ROOM_LEFT = 4096,
};

/* Valgrind's frames have a second context, which a copy would not get right. */
bool gmon_signal_frames_can_move(void)
{
	return gmon_frame_can_move() && !gmon_valgrind_is_running();
}

bool gmon_signal_frame_move(const struct gmon_delivery *delivery, uintptr_t end,
			    struct gmon_range room)
{
	uintptr_t info = (uintptr_t)delivery->info, context = (uintptr_t)delivery->context;
	uintptr_t start = (info < context ? info : context) - GMON_FRAME_HEAD;
	uintptr_t shift = (room.high - end) & -(uintptr_t)FRAME_ALIGNMENT;
	struct gmon_delivery moved = *delivery;

	if (room.high < room.low + (end - start) + FRAME_ALIGNMENT + LEAST_ROOM_LEFT)
		return false;
	memcpy((void *)(start + shift), (const void *)start, end - start);
	moved.info = (siginfo_t *)(info + shift);
	moved.context = (ucontext_t *)(context + shift);
	gmon_frame_relocate(moved.context, shift);
	gmon_frame_enter(delivery->context, &moved, start + shift);
	memcpy(&delivery->context->uc_sigmask, &delivery->mask, sizeof(delivery->mask));
	return true;
}
