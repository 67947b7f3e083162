/* SPDX-License-Identifier: MIT */
/* The context and the frame in which the kernel delivers a signal on x86-64. */
#ifndef GMON_SIGNAL_CONTEXT_H
#define GMON_SIGNAL_CONTEXT_H

#include <ucontext.h>

#include "arch.h"
#include "os/linux/kernel.h"
#include "os/linux/x86_signal_context.h"

/* A register of the interrupted code, by its number in unwind tables, up to GMON_DWARF_PC. */
static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	static const uint8_t places[] = { REG_RAX, REG_RDX, REG_RCX, REG_RBX, REG_RSI, REG_RDI,
					  REG_RBP, REG_RSP, REG_R8,  REG_R9,  REG_R10, REG_R11,
					  REG_R12, REG_R13, REG_R14, REG_R15, REG_RIP };

	return (uintptr_t)context->uc_mcontext.gregs[places[number]];
}

/* Whether 8 bytes of code return from a signal handler. */
static inline bool gmon_code_is_signal_return(const void *code)
{
	return gmon_code_is(code, "\x48\xc7\xc0\x0f\0\0\0\x0f");
}

/* The return address comes before the context. */
enum { GMON_FRAME_HEAD = 8 };

/* A shadow stack would not let the handler return.  Without one the instruction does nothing. */
static inline bool gmon_frame_can_move(void)
{
	uint64_t shadow_stack = 0;

	__asm__ volatile("rdsspq %0" : "+r"(shadow_stack));
	return !shadow_stack;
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
