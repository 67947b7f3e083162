/* SPDX-License-Identifier: MIT */
/*
 * void gmon_call_on_stack(void (*function)(void *), void *argument, void *stack_end)
 *
 * Calls the function on another stack, whose end is aligned to 64 bytes, and
 * keeps the whole of every vector register there.  One thread at a time may use
 * that stack.  An end of NULL, for Valgrind, means the present stack.
 */
#include "macros.inc"

#define STATE_SIZE 4096
#define STATE_HEADER 512
#define X87_TO_AVX512 0xe7
#define CPUID_OSXSAVE (1 << 27)

.macro with_state new, old
	mov	$X87_TO_AVX512, %eax
	xor	%edx, %edx
	testl	$CPUID_OSXSAVE, features(%rip)
	je	1f
	\new	(%rsp)
	jmp	2f
1:	\old	(%rsp)
2:
.endm

	.section gmon_text, "ax", @progbits
	begin	gmon_call_on_stack
	open_frame
	test	%rdx, %rdx
	cmovz	%rsp, %rdx
	and	$-64, %rdx
	lea	-STATE_SIZE(%rdx), %rsp
	/* xsave leaves most of the header alone, and xrstor wants zeros there. */
	.irp	offset, 0, 8, 16, 24, 32, 40, 48, 56
	movq	$0, STATE_HEADER + \offset(%rsp)
	.endr
	cmpl	$0, features(%rip)
	jne	3f
	mov	%rbx, %r8
	mov	$1, %eax
	cpuid
	mov	%r8, %rbx
	or	$1, %ecx
	mov	%ecx, features(%rip)
3:	with_state xsave64, fxsave64
	mov	%rdi, %rax
	mov	%rsi, %rdi
	call	*%rax
	with_state xrstor64, fxrstor64
	close_frame
	ret
	finish	gmon_call_on_stack

	/* 0 until the CPU has been asked. */
	.lcomm	features, 4
