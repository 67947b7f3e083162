/* SPDX-License-Identifier: MIT */
/* The context and the frame in which the kernel delivers a signal on i386. */
#ifndef GMON_SIGNAL_CONTEXT_H
#define GMON_SIGNAL_CONTEXT_H

#include <ucontext.h>

#include "arch.h"
#include "os/linux/kernel.h"
#include "os/linux/x86_signal_context.h"

static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	static const uint8_t places[] = { REG_EAX, REG_ECX, REG_EDX, REG_EBX, REG_ESP,
					  REG_EBP, REG_ESI, REG_EDI, REG_EIP };

	return (uintptr_t)context->uc_mcontext.gregs[places[number]];
}

/* Of the kind with information, and of the kind without. */
static inline bool gmon_code_is_signal_return(const void *code)
{
	return gmon_code_is(code, "\xb8\xad\0\0\0\xcd\x80") ||
	       gmon_code_is(code, "\x58\xb8\x77\0\0\0\xcd\x80");
}

/* The return address and the three arguments come before the signal's details. */
enum { GMON_FRAME_HEAD = 16 };

static inline bool gmon_frame_can_move(void)
{
	return true;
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
