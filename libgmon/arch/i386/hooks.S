/* SPDX-License-Identifier: MIT */
/*
 * The hooks, and with GMON_IN_MODULE only those that the startup object has a copy of.
 *
 * On entry to a counting hook (%esp) is an address in the callee, every register is
 * live, and the stack has any alignment.  The callee's own return address is at
 * 4(%ebp) for mcount and at 4(%esp) for __fentry__.
 */
#include <cet.h>

#include "arch/shared/macros.inc"

#define X87_SIZE 112
#define STATE_SIZE 4096
#define X87_TO_AVX512 0xe7
#define CPUID_OSXSAVE (1 << 27)
#define CPUID_FXSR (1 << 24)

.macro landing_pad
	_CET_ENDBR
.endm

.macro save registers:vararg
.irp register, \registers
	push	%\register
	.cfi_adjust_cfa_offset 4
.endr
.endm

.macro restore registers:vararg
.irp register, \registers
	pop	%\register
	.cfi_adjust_cfa_offset -4
.endr
.endm

.macro open_frame
	save	ebp
	.cfi_offset %ebp, -8
	mov	%esp, %ebp
	.cfi_def_cfa_register %ebp
.endm

.macro close_frame
	leave
	.cfi_def_cfa %esp, 4
	.cfi_restore %ebp
.endm

/* Calls the miss function of the hook control, with the caller in %edx and the callee in %ecx. */
.macro counting_hook name, caller
	.p2align 4
	define	\name
	.cfi_startproc
	landing_pad
	save	eax, ecx, edx
	mov	\caller, %edx
	mov	12(%esp), %ecx
	call	.Lfind_self
1:	mov	gmon_hook_control + GMON_CONTROL_MISS - 1b(%eax), %eax
	test	%eax, %eax
	je	2f
	call	*%eax
2:	restore	edx, ecx, eax
	ret
	finish	\name
.endm

.macro forward_hook target
	call	.Lfind_self
	add	$_GLOBAL_OFFSET_TABLE_, %eax
	mov	\target@GOT(%eax), %eax
	test	%eax, %eax
	je	1f
	jmp	*%eax
1:	ret
.endm

	hook_section
.Lhooks_start:
	counting_hook mcount, 4(%ebp)
	counting_hook _mcount, 4(%ebp)
	counting_hook __fentry__, 16(%esp)

.Lfind_self:
	.cfi_startproc
	mov	(%esp), %eax
	ret
	.cfi_endproc

	forward_paired_hooks
.Lhooks_end:

#ifndef GMON_IN_MODULE
	begin	gmon_hook_miss
	open_frame
	and	$-16, %esp
	sub	$X87_SIZE + 16, %esp
	mov	%ecx, -4(%ebp)
	mov	%edx, -8(%ebp)
	mov	%ecx, 4(%esp)
	mov	%edx, (%esp)
	call	gmon_count_hit
	test	%al, %al
	jne	1f
	mov	-4(%ebp), %ecx
	mov	-8(%ebp), %edx
	mov	%ecx, 4(%esp)
	mov	%edx, (%esp)
	/* Arguments in the registers of MMX are in the x87's. */
	fnsave	8(%esp)
	call	gmon_count_arc
	frstor	8(%esp)
1:	close_frame
	ret
	finish	gmon_hook_miss

.macro paired name, own_name, function
	.p2align 4
	define	\name
	begin	\own_name
	/* C's 64-bit atomics push on the x87's stack, which is full after an instruction of MMX. */
	ffree	%st(7)
	open_frame
	and	$-16, %esp
	lea	4(%ebp), %eax
	push	(%ebp)
	push	%eax
	push	12(%ebp)
	push	8(%ebp)
	call	\function
	close_frame
	ret
	finish	\own_name
	.size	\name, . - \name
.endm
	paired	__cyg_profile_func_enter, gmon_hook_enter, gmon_trace_enter
	paired	__cyg_profile_func_exit, gmon_hook_exit, gmon_trace_exit

.macro with_state new, old, oldest
	mov	$X87_TO_AVX512, %eax
	xor	%edx, %edx
	test	$CPUID_OSXSAVE, %ebx
	je	1f
	\new	64(%esp)
	jmp	2f
1:	test	$CPUID_FXSR, %ebx
	je	5f
	\old	64(%esp)
	jmp	2f
5:	\oldest	64(%esp)
2:
.endm

	begin	gmon_call_on_stack
	open_frame
	push	%ebx
	.cfi_offset %ebx, -12
	call	.Lfind_self
3:	lea	features - 3b(%eax), %eax
	mov	(%eax), %ebx
	test	%ebx, %ebx
	jne	4f
	push	%eax
	mov	$1, %eax
	cpuid
	pop	%eax
	and	$CPUID_OSXSAVE, %ecx
	and	$CPUID_FXSR, %edx
	lea	1(%ecx, %edx), %ebx
	mov	%ebx, (%eax)
4:	mov	16(%ebp), %eax
	lea	-STATE_SIZE - 64(%eax), %esp
	with_state xsave, fxsave, fnsave
	/* The ABI wants the x87's stack empty. */
	fninit
	mov	12(%ebp), %eax
	mov	%eax, (%esp)
	call	*8(%ebp)
	with_state xrstor, fxrstor, frstor
	mov	-4(%ebp), %ebx
	.cfi_restore %ebx
	close_frame
	ret
	finish	gmon_call_on_stack

	/* 0 until the CPU has been asked. */
	.lcomm	features, 4
#endif

	define_hook_control .Lhooks_start, .Lhooks_end
