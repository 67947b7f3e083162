/* SPDX-License-Identifier: MIT */
/* What the assembly files share. */
#include <cet.h>

#include "arch/shared/macros.inc"

/* How far below the stack pointer a hook leaves %r11 for miss.S, in the red zone. */
#define GMON_MISS_R11 24

.macro landing_pad
	_CET_ENDBR
.endm

.macro save registers:vararg
.irp register, \registers
	push	%\register
	.cfi_adjust_cfa_offset 8
.endr
.endm

.macro restore registers:vararg
.irp register, \registers
	pop	%\register
	.cfi_adjust_cfa_offset -8
.endr
.endm

.macro open_frame
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
.endm

.macro close_frame
	leave
	.cfi_def_cfa %rsp, 8
.endm

/* From any alignment of the stack, saving all that C without vectors may change but %rax. */
.macro prepare_for_c
	open_frame
	and	$-16, %rsp
.irp register, rcx, rdx, rsi, rdi, r8, r9, r10, r11
	push	%\register
.endr
.endm

.macro return_from_c
.irp register, r11, r10, r9, r8, rdi, rsi, rdx, rcx
	pop	%\register
.endr
	close_frame
	ret
.endm

/*
 * Counts a call and goes on with the macro that leaves, as it also does while counting is off.
 * Falls through if the call has no slot.  It changes %rax, the scratch register and the flags.
 */
.macro count_arc callee, caller, leave, scratch=r11
.ifc \scratch, rcx
	mov	gmon_hook_control + GMON_CONTROL_TLS_OFFSET(%rip), %rcx
	jrcxz	2f
	mov	%fs:(%rcx), %rcx
.else
	mov	gmon_hook_control + GMON_CONTROL_TLS_OFFSET(%rip), %rax
	test	%eax, %eax
	je	2f
	mov	%fs:(%rax), %\scratch
.endif
	imul	$GMON_HASH_FACTOR, \caller, %eax
	add	\callee, %eax
	and	GMON_TABLE_MASK(%\scratch), %eax
	lea	(%\scratch, %rax, GMON_HASH_SCALE), %rax
1:	mov	\callee, %\scratch
	cmp	%\scratch, GMON_TABLE_SLOTS + GMON_SLOT_ADDRESS(%rax)
	jne	3f
	mov	\caller, %\scratch
	cmp	%\scratch, GMON_TABLE_SLOTS + GMON_SLOT_CALLER(%rax)
	jne	3f
	incq	GMON_TABLE_SLOTS + GMON_SLOT_COUNT(%rax)
2:	.cfi_remember_state
	\leave
	.cfi_restore_state
	/* A table ends with an empty slot, so probing needs no bound. */
3:	cmpq	$0, GMON_TABLE_SLOTS + GMON_SLOT_ADDRESS(%rax)
	lea	GMON_SLOT_SIZE(%rax), %rax
	jne	1b
.endm
