/* SPDX-License-Identifier: MIT */
/* The frame in which the kernel delivers a signal on ARM; see signal_frame.h. */
#ifndef GMON_FRAME_LAYOUT_H
#define GMON_FRAME_LAYOUT_H

#include "os/linux/signal_frame.h"

enum { GMON_FRAME_HEAD = 0 };

static inline bool gmon_frame_can_move(void)
{
	return true;
}

/* The frame has no pointer to itself. */
static inline void gmon_frame_relocate(ucontext_t *copy, uintptr_t shift)
{
	(void)copy;
	(void)shift;
}

static inline void gmon_frame_enter(ucontext_t *context, const struct gmon_delivery *delivery,
				    uintptr_t frame)
{
	enum { IF_THEN_STATE = 0x0600fc00 };
	mcontext_t *state = &context->uc_mcontext;
	uintptr_t handler = (uintptr_t)delivery->handler;

	state->arm_pc = gmon_code_address(handler);
	state->arm_sp = frame;
	state->arm_r0 = (uintptr_t)delivery->signal;
	state->arm_r1 = (uintptr_t)delivery->info;
	state->arm_r2 = (uintptr_t)delivery->context;
	state->arm_lr = delivery->return_address;
	state->arm_cpsr &= ~(unsigned long)(IF_THEN_STATE | GMON_STATUS_THUMB);
	if (handler & 1)
		state->arm_cpsr |= GMON_STATUS_THUMB;
}

#endif
