/* SPDX-License-Identifier: MIT */
/*
 * The way from a hook into C, for an arc that is not in the table yet.
 *
 * Entered by a jump, with the caller's address in %r11 and the callee's at
 * (%rsp).  The C code uses no vector register and never enters libc, so only
 * the general registers that a call may change need saving.
 */
#include <cet.h>

	.section gmon_text, "ax", @progbits
	.globl	gmon_hook_miss
	.hidden	gmon_hook_miss
	.type	gmon_hook_miss, @function
gmon_hook_miss:
	.cfi_startproc
	_CET_ENDBR
	push	%rbp
	.cfi_def_cfa_offset 16
	.cfi_offset %rbp, -16
	mov	%rsp, %rbp
	.cfi_def_cfa_register %rbp
	and	$-16, %rsp
.irp register, rax, rcx, rdx, rsi, rdi, r8, r9, r10
	push	%\register
.endr
	mov	%r11, %rdi
	mov	8(%rbp), %rsi
	call	gmon_count_arc
.irp register, r10, r9, r8, rdi, rsi, rdx, rcx, rax
	pop	%\register
.endr
	leave
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc
	.size	gmon_hook_miss, . - gmon_hook_miss

	.section .note.GNU-stack, "", @progbits
