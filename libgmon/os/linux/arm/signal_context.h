/* SPDX-License-Identifier: MIT */
/* The context and the frame in which the kernel delivers a signal on ARM. */
#ifndef GMON_SIGNAL_CONTEXT_H
#define GMON_SIGNAL_CONTEXT_H

#include <ucontext.h>

#include "arch.h"
#include "os/linux/kernel.h"

static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	const char *first = (const char *)&context->uc_mcontext.arm_r0;
	bool is_thumb = context->uc_mcontext.arm_cpsr & GMON_STATUS_THUMB;

	return ((const unsigned long *)(const void *)first)[number] |
	       (number == GMON_DWARF_PC && is_thumb);
}

/* Of the kinds with and without information, in Thumb code of two widths and in ARM code. */
static inline bool gmon_code_is_signal_return(const void *code)
{
	return gmon_code_is(code, "\x4f\xf0\xad\x07\0\xdf") ||
	       gmon_code_is(code, "\x4f\xf0\x77\x07\0\xdf") ||
	       gmon_code_is(code, "\xad\x27\0\xdf") || gmon_code_is(code, "\x77\x27\0\xdf") ||
	       gmon_code_is(code, "\xad\x70\xa0\xe3\0\0\0\xef") ||
	       gmon_code_is(code, "\x77\x70\xa0\xe3\0\0\0\xef");
}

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
