/* SPDX-License-Identifier: MIT */
/* The part of signal_context.h that i386 and x86-64 share. */
#ifndef GMON_OS_LINUX_X86_SIGNAL_CONTEXT_H
#define GMON_OS_LINUX_X86_SIGNAL_CONTEXT_H

#include <stdint.h>
#include <ucontext.h>

/* The floating-point state lies in the frame too, so the pointer to it must move along. */
static inline void gmon_frame_relocate(ucontext_t *copy, uintptr_t shift)
{
	if (copy->uc_mcontext.fpregs)
		copy->uc_mcontext.fpregs = (void *)((uintptr_t)copy->uc_mcontext.fpregs + shift);
}

#endif
