/* SPDX-License-Identifier: MIT */
/*
 * The hooks, and with GMON_IN_MODULE only those that the startup object has a copy of.
 *
 * Compilers treat all of them as ordinary calls, so they may change what any function may.
 * x30 is an address in the callee.  GCC passes the callee's own return address in x0;
 * Clang's hook finds it in the frame record that x29 points at.  For clang -pg, see caller.c.
 */
#include "arch/shared/macros.inc"

/* By their numbers, since they do nothing on a CPU that lacks them. */
#define BTI_C hint 34
#define XPACLRI hint 7
#define PACIASP hint 25
#define AUTIASP hint 29

.macro landing_pad
	BTI_C
.endm

.macro open_frame size
	PACIASP
	.cfi_negate_ra_state
	stp	x29, x30, [sp, -\size]!
	.cfi_def_cfa_offset \size
	.cfi_offset x29, -\size
	.cfi_offset x30, 8 - \size
	mov	x29, sp
	.cfi_def_cfa_register x29
.endm

.macro close_frame size
	mov	sp, x29
	ldp	x29, x30, [sp], \size
	.cfi_def_cfa sp, 0
	.cfi_restore x29
	.cfi_restore x30
	AUTIASP
	.cfi_negate_ra_state
.endm

.macro forward_hook target
	adrp	x16, :got:\target
	ldr	x16, [x16, :got_lo12:\target]
	cbz	x16, 1f
	br	x16
1:	ret
.endm

	hook_section
	.p2align 4
.Lhooks_start:
	define	__cyg_profile_func_enter_bare
	.cfi_startproc
	landing_pad
	mov	x9, x30
	.cfi_register x30, x9
	ldr	x30, [x29, 8]
	XPACLRI
	mov	x0, x30
	mov	x30, x9
	.cfi_restore x30
	b	.Lcount
	finish	__cyg_profile_func_enter_bare

	.p2align 6
	define	_mcount
	.cfi_startproc
	landing_pad
.Lcount:
	adrp	x16, gmon_hook_control
	ldr	x9, [x16, :lo12:gmon_hook_control + GMON_CONTROL_TLS_OFFSET]
	mrs	x10, tpidr_el0
	mov	w11, GMON_HASH_FACTOR
	cbz	x9, 3f
	ldr	x9, [x10, x9]
	madd	w11, w0, w11, w30
	ldr	x10, [x9, GMON_TABLE_MASK]
	and	x11, x11, x10
	add	x9, x9, GMON_TABLE_SLOTS + GMON_SLOT_COUNT
	add	x9, x9, x11, lsl GMON_HASH_SHIFT
1:	ldp	x10, x11, [x9, GMON_SLOT_ADDRESS - GMON_SLOT_COUNT]
	cmp	x10, x30
	ccmp	x11, x0, 0, eq
	b.ne	4f
	/* A plain load and store would lose the calls of a signal handler in between. */
#ifdef __ARM_FEATURE_ATOMICS
	mov	x10, 1
	stadd	x10, [x9]
#else
2:	ldxr	x10, [x9]
	add	x10, x10, 1
	stxr	w11, x10, [x9]
	cbnz	w11, 2b
#endif
3:	ret
	/* A table ends with an empty slot, so probing needs no bound. */
4:	add	x9, x9, GMON_SLOT_SIZE
	cbnz	x10, 1b
	dmb	ishld
	ldr	x16, [x16, :lo12:gmon_hook_control + GMON_CONTROL_MISS]
	br	x16
	finish	_mcount

	forward_paired_hooks
.Lhooks_end:

#ifndef GMON_IN_MODULE
	begin	gmon_hook_miss
	mov	x1, x30
	mov	x2, x29
	b	gmon_count_passed
	finish	gmon_hook_miss

/* C finds the hook's return address just below the caller's stack, as after a call that pushes. */
.macro paired name, own_name, function
	.p2align 4
	define	\name
	begin	\own_name
	mov	x3, x29
	mov	x9, x30
	open_frame 32
	add	x2, sp, 24
	str	x9, [x2]
	bl	\function
	close_frame 32
	ret
	finish	\own_name
	.size	\name, . - \name
.endm
	paired	__cyg_profile_func_enter, gmon_hook_enter, gmon_trace_enter
	paired	__cyg_profile_func_exit, gmon_hook_exit, gmon_trace_exit

	begin	gmon_call_on_stack
	open_frame 16
	mov	sp, x2
	mov	x9, x0
	mov	x0, x1
	blr	x9
	close_frame 16
	ret
	finish	gmon_call_on_stack
#endif

	define_hook_control .Lhooks_start, .Lhooks_end

	/* Tells the linker that this file has landing pads and signs return addresses. */
	.section .note.gnu.property, "a"
	.p2align 3
	.word	4, 16, 5
	.asciz	"GNU"
	.word	0xc0000000, 4, 3, 0
