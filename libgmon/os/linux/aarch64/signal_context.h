/* SPDX-License-Identifier: MIT */
/* The context and the frame in which the kernel delivers a signal on AArch64. */
#ifndef GMON_SIGNAL_CONTEXT_H
#define GMON_SIGNAL_CONTEXT_H

#include <ucontext.h>

#include "arch.h"
#include "os/linux/kernel.h"

static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	const mcontext_t *state = &context->uc_mcontext;

	return number < GMON_DWARF_SP  ? state->regs[number] :
	       number == GMON_DWARF_SP ? state->sp :
					 state->pc;
}

/* 0 on a CPU without SVE. */
uintptr_t gmon_context_vector_length(const ucontext_t *context);

static inline bool gmon_code_is_signal_return(const void *code)
{
	const uint32_t *words = code;

	return words[0] == 0xd2801168 && words[1] == 0xd4000001;
}

enum { GMON_FRAME_HEAD = 0 };

/* A guarded control stack would not let the handler return.  CHKFEAT clears the bit for one. */
static inline bool gmon_frame_can_move(void)
{
	register uint64_t is_unguarded __asm__("x16") = 1;

	__asm__ volatile("hint #40" : "+r"(is_unguarded));
	return is_unguarded;
}

/* Long vectors lie outside the context, and one of its records points to them. */
static inline void gmon_frame_relocate(ucontext_t *copy, uintptr_t shift)
{
	enum { EXTRA_RECORD = 0x45585401 };
	struct record {
		uint32_t kind, size;
		uint64_t extra;
	} *record = (void *)copy->uc_mcontext.__reserved;

	while (record->kind && record->kind != EXTRA_RECORD)
		record = (void *)((char *)record + record->size);
	if (record->kind)
		record->extra += shift;
}

static inline void gmon_frame_enter(ucontext_t *context, const struct gmon_delivery *delivery,
				    uintptr_t frame)
{
	enum { BRANCH_TYPE = 3 << 10 };
	mcontext_t *state = &context->uc_mcontext;

	state->pc = (uintptr_t)delivery->handler;
	state->sp = frame;
	state->regs[0] = (unsigned)delivery->signal;
	state->regs[1] = (uintptr_t)delivery->info;
	state->regs[2] = (uintptr_t)delivery->context;
	state->regs[GMON_DWARF_LINK] = delivery->return_address;
	state->pstate &= ~(uint64_t)BRANCH_TYPE;
}

#endif
