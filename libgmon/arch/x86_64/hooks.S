/* SPDX-License-Identifier: MIT */
/*
 * The hooks that compilers call.  Built into the library, and with GMON_IN_MODULE
 * into each startup object.
 *
 * On entry (%rsp) is an address in the callee, every register but the flags is
 * live, and the stack has any alignment.  The callee's own return address is at
 * 8(%rbp) for mcount and at 8(%rsp) for __fentry__.
 *
 * A hit changes memory with one instruction, in a table of this thread that
 * never moves, so a signal handler may interrupt it anywhere.
 */
#include "macros.inc"

#define POP_R10 0x5a41

/*
 * Clang passes an argument of a preserve_none function in %r11.  GCC passes none there, so
 * its startup object spares a hit the saving of a second register.
 */
#if defined GMON_IN_MODULE && !defined GMON_FOR_CLANG
#define SCRATCH r11
#define SAVED rax
#define RESTORED rax
#define SAVED_SIZE 8
#else
#define SCRATCH rcx
#define SAVED rax, rcx
#define RESTORED rcx, rax
#define SAVED_SIZE 16
#endif

.macro leave_hook
	restore	RESTORED
	ret
.endm

/*
 * Returns from the hook, or falls through with the registers saved.  A hit takes just
 * the 64 bytes of one cache line; one more made it a tenth slower.
 */
.macro count_call caller
	save	SAVED
	count_arc SAVED_SIZE(%rsp), \caller, leave_hook, SCRATCH
	mov	%r11, SAVED_SIZE - GMON_MISS_R11(%rsp)
.endm

.macro go_to_miss
	restore	RESTORED
	jmp	*gmon_hook_control + GMON_CONTROL_MISS(%rip)
.endm

.macro forward_hook target
	mov	\target@GOTPCREL(%rip), %rax
	test	%rax, %rax
	je	1f
	jmp	*%rax
1:	ret
.endm

	hook_section
	.p2align 6
.Lhooks_start:
	define	__fentry__
#ifndef GMON_IN_MODULE
	/* For the calibration, which must not go through the PLT. */
	.globl	gmon_hook_count
	.hidden	gmon_hook_count
gmon_hook_count:
#endif
.Lcount:
	.cfi_startproc
	_CET_ENDBR
	count_call (SAVED_SIZE + 8)(%rsp)
	/*
	 * GCC saves a nested function's static chain around the hook.  What we
	 * took for the caller is then that chain, which is in no table.
	 */
	mov	SAVED_SIZE + 8(%rsp), %r11
	mov	SAVED_SIZE(%rsp), %rax
	cmpw	$POP_R10, (%rax)
	jne	4f
	mov	SAVED_SIZE + 16(%rsp), %r11
4:	go_to_miss
	finish	__fentry__

	.p2align 6
	define	mcount
	define	_mcount
	.cfi_startproc
	_CET_ENDBR
	count_call 8(%rbp)
	mov	8(%rbp), %r11
	go_to_miss
	finish	mcount
	.size	_mcount, . - _mcount

/* GCC's traced code has an entry hook of its own, since counted code has no exit to match. */
	.p2align 4
	define	__gmon_fentry__
	.hidden	__gmon_fentry__
	.cfi_startproc
	_CET_ENDBR
	mov	gmon_hook_control + GMON_CONTROL_TRACE_ENTRY(%rip), %r11
	test	%r11, %r11
	je	.Lcount
	call	*%r11
	jmp	.Lcount
	finish	__gmon_fentry__

/* It comes just before a return or a tail call, where even %r11 may be live. */
	define	__return__
	.hidden	__return__
	.cfi_startproc
	_CET_ENDBR
	cmpq	$0, gmon_hook_control + GMON_CONTROL_TRACE_ENTRY(%rip)
	je	1f
	jmp	*gmon_hook_control + GMON_CONTROL_TRACE_EXIT(%rip)
1:	ret
	finish	__return__

#ifdef GMON_FOR_CLANG
	forward_paired_hooks
#endif
.Lhooks_end:

	define_hook_control .Lhooks_start, .Lhooks_end
