/* SPDX-License-Identifier: MIT */
/* The frame in which the kernel delivers a signal on i386; see signal_frame.h. */
#ifndef GMON_FRAME_LAYOUT_H
#define GMON_FRAME_LAYOUT_H

#include "os/linux/signal_frame.h"

/* The return address and the three arguments come before the signal's details. */
enum { GMON_FRAME_HEAD = 16 };

static inline bool gmon_frame_can_move(void)
{
	return true;
}

static inline void gmon_frame_relocate(ucontext_t *copy, uintptr_t shift)
{
	if (copy->uc_mcontext.fpregs)
		copy->uc_mcontext.fpregs = (void *)((uintptr_t)copy->uc_mcontext.fpregs + shift);
}

static inline void gmon_frame_enter(ucontext_t *context, const struct gmon_delivery *delivery,
				    uintptr_t frame)
{
	enum { TRAP_FLAG = 0x100, DIRECTION_FLAG = 0x400 };
	greg_t *registers = context->uc_mcontext.gregs, *arguments = (greg_t *)frame + 1;

	registers[REG_EIP] = (greg_t)delivery->handler;
	registers[REG_ESP] = (greg_t)frame;
	registers[REG_EAX] = arguments[0] = delivery->signal;
	registers[REG_EDX] = arguments[1] = (greg_t)delivery->info;
	registers[REG_ECX] = arguments[2] = (greg_t)delivery->context;
	registers[REG_EFL] &= ~(TRAP_FLAG | DIRECTION_FLAG);
	/* The kernel then resets the floating-point state, as for any handler. */
	context->uc_mcontext.fpregs = NULL;
}

#endif
