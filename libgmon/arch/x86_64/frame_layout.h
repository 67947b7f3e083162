/* SPDX-License-Identifier: MIT */
/* The frame in which the kernel delivers a signal on x86-64; see signal_frame.h. */
#ifndef GMON_FRAME_LAYOUT_H
#define GMON_FRAME_LAYOUT_H

#include "os/linux/signal_frame.h"

/* The return address comes before the context. */
enum { GMON_FRAME_HEAD = 8 };

/* A shadow stack would not let the handler return.  Without one the instruction does nothing. */
static inline bool gmon_frame_can_move(void)
{
	uint64_t shadow_stack = 0;

	__asm__ volatile("rdsspq %0" : "+r"(shadow_stack));
	return !shadow_stack;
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
	greg_t *registers = context->uc_mcontext.gregs;

	registers[REG_RIP] = (greg_t)delivery->handler;
	registers[REG_RSP] = (greg_t)frame;
	registers[REG_RDI] = delivery->signal;
	registers[REG_RSI] = (greg_t)delivery->info;
	registers[REG_RDX] = (greg_t)delivery->context;
	registers[REG_RAX] = 0;
	registers[REG_EFL] &= ~(TRAP_FLAG | DIRECTION_FLAG);
	/* The kernel then resets the floating-point state, as for any handler. */
	context->uc_mcontext.fpregs = NULL;
}

#endif
