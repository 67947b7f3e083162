/* SPDX-License-Identifier: MIT */
/* The frame in which the kernel delivers a signal on AArch64; see signal_frame.h. */
#ifndef GMON_FRAME_LAYOUT_H
#define GMON_FRAME_LAYOUT_H

#include "os/linux/signal_frame.h"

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
