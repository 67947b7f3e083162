/* SPDX-License-Identifier: MIT */
/*
 * The counting hooks.  Built twice: into the library, and with GMON_IN_MODULE
 * into the startup object.
 *
 * On entry (%rsp) is an address in the callee, every register but %r11 and the
 * flags is live, and the stack has any alignment.  The callee's own return
 * address is at 8(%rbp) for mcount and at 8(%rsp) for __fentry__.
 *
 * A hit changes memory with one instruction, in a table of this thread that
 * never moves, so a signal handler may interrupt it anywhere.
 */
#include <cet.h>

#include "layout.h"

#define POP_R10 0x5a41

/* Weak, because a build may give the flag, and so this object, twice. */
.macro define name, kind
	.weak	\name
	.type	\name, @\kind
#ifdef GMON_IN_MODULE
	.hidden	\name
#endif
\name:
.endm

/* Returns from the hook, or falls through with %rax saved at -8(%rsp). */
.macro count_arc caller
	cmpb	$0, gmon_gate + GMON_GATE_OPEN(%rip)
	je	2f
	mov	%rax, -8(%rsp)
	imul	$GMON_HASH_CALLER, \caller, %rax
	imul	$GMON_HASH_ADDRESS, (%rsp), %r11
	add	%r11, %rax
	mov	gmon_gate + GMON_GATE_TLS_OFFSET(%rip), %r11
	shr	$GMON_HASH_SHIFT, %rax
	mov	%fs:(%r11), %r11
	and	GMON_TABLE_MASK(%r11), %rax
	add	%rax, %r11
1:	mov	(%rsp), %rax
	cmp	%rax, GMON_TABLE_SLOTS + GMON_SLOT_ADDRESS(%r11)
	jne	3f
	mov	\caller, %rax
	cmp	%rax, GMON_TABLE_SLOTS + GMON_SLOT_CALLER(%r11)
	jne	3f
	incq	GMON_TABLE_SLOTS + GMON_SLOT_COUNT(%r11)
	mov	-8(%rsp), %rax
2:	ret
	/* A table ends with an empty slot, so probing needs no bound. */
3:	cmpq	$0, GMON_TABLE_SLOTS + GMON_SLOT_ADDRESS(%r11)
	lea	GMON_SLOT_SIZE(%r11), %r11
	jne	1b
.endm

#ifdef GMON_IN_MODULE
	.text
#else
	.section gmon_text, "ax", @progbits
#endif

	.p2align 6
.Lhooks_start:
	define	__fentry__, function
	.cfi_startproc
	_CET_ENDBR
	count_arc 8(%rsp)
	/*
	 * GCC saves a nested function's static chain around the hook.  What we
	 * took for the caller is then that chain, which is in no table.
	 */
	mov	8(%rsp), %r11
	mov	(%rsp), %rax
	cmpw	$POP_R10, (%rax)
	jne	4f
	mov	16(%rsp), %r11
4:	mov	-8(%rsp), %rax
	jmp	*gmon_gate + GMON_GATE_MISS(%rip)
	.cfi_endproc
	.size	__fentry__, . - __fentry__

	.p2align 6
	define	mcount, function
	define	_mcount, function
	.cfi_startproc
	_CET_ENDBR
	count_arc 8(%rbp)
	mov	8(%rbp), %r11
	mov	-8(%rsp), %rax
	jmp	*gmon_gate + GMON_GATE_MISS(%rip)
	.cfi_endproc
	.size	mcount, . - mcount
	.size	_mcount, . - _mcount
.Lhooks_end:

#if defined PIC && !defined GMON_IN_MODULE
.macro also_as_glibc name, version
	.globl	gmon_glibc_\name
	.set	gmon_glibc_\name, \name
	.symver	gmon_glibc_\name, \name\()@\version
.endm
	also_as_glibc mcount, GLIBC_2.2.5
	also_as_glibc _mcount, GLIBC_2.2.5
	also_as_glibc __fentry__, GLIBC_2.13
#endif

	/* A line of its own: a neighbour that threads write would slow them all. */
	.data
	.p2align 6
	.hidden	gmon_gate
	define	gmon_gate, object
	.zero	GMON_GATE_HOOKS_START
	.quad	.Lhooks_start, .Lhooks_end
	.size	gmon_gate, . - gmon_gate
	.p2align 6

	.section .note.GNU-stack, "", @progbits
