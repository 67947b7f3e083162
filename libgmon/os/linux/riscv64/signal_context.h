/* SPDX-License-Identifier: MIT */
/* The context and the frame in which the kernel delivers a signal on RISC-V. */
#ifndef GMON_SIGNAL_CONTEXT_H
#define GMON_SIGNAL_CONTEXT_H

#include <ucontext.h>

#include "arch.h"
#include "os/linux/kernel.h"

/* The program counter has the place of the register that is always 0. */
static inline uintptr_t gmon_context_register(const ucontext_t *context, unsigned number)
{
	return context->uc_mcontext.__gregs[number % GMON_DWARF_PC];
}

static inline bool gmon_code_is_signal_return(const void *code)
{
	return gmon_instruction(code) == 0x08b00893 &&
	       gmon_instruction((const uint16_t *)code + 2) == 0x73;
}

enum { GMON_FRAME_HEAD = 0 };

/* A shadow stack would not let the handler return.  Only the kernel can say if there is one. */
static inline bool gmon_frame_can_move(void)
{
	enum { GET_SHADOW_STACK_STATUS = 74 };
	unsigned long status = 0;

	GMON_SYSCALL(prctl, GET_SHADOW_STACK_STATUS, &status, 0, 0);
	return !status;
}

/* The context ends with the head of a record, and that of the vectors points to them. */
static inline void gmon_frame_relocate(ucontext_t *copy, uintptr_t shift)
{
	enum { VECTOR_RECORD = 0x53465457 };
	struct record {
		uint32_t kind, size;
		uint64_t control_registers[5], vectors;
	} *record = (void *)((char *)(&copy->uc_mcontext + 1) - 2 * sizeof(uint32_t));

	if (record->kind == VECTOR_RECORD)
		record->vectors += shift;
}

static inline void gmon_frame_enter(ucontext_t *context, const struct gmon_delivery *delivery,
				    uintptr_t frame)
{
	enum { PC = 0, FIRST_ARGUMENT = 10 };
	unsigned long *registers = context->uc_mcontext.__gregs;

	registers[PC] = (uintptr_t)delivery->handler;
	registers[GMON_DWARF_SP] = frame;
	registers[GMON_DWARF_LINK] = delivery->return_address;
	registers[FIRST_ARGUMENT] = (uintptr_t)delivery->signal;
	registers[FIRST_ARGUMENT + 1] = (uintptr_t)delivery->info;
	registers[FIRST_ARGUMENT + 2] = (uintptr_t)delivery->context;
}

#endif
