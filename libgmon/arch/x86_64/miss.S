/* SPDX-License-Identifier: MIT */
/*
 * The way from a hook into C, for an arc that is not in the table yet.
 *
 * Entered by a jump, with the caller's address in %r11 and the callee's at
 * (%rsp).  The C code uses no vector register and never enters libc, so only
 * the general registers that a call may change need saving.  The hooks of older
 * programs have not left %r11 in the red zone, and do not care what it gets.
 */
#include "macros.inc"

	.section gmon_text, "ax", @progbits
	begin	gmon_hook_miss
	open_frame
	sub	$GMON_MISS_R11 - 8, %rsp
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
	mov	8 - GMON_MISS_R11(%rbp), %r11
	close_frame
	ret
	finish	gmon_hook_miss
