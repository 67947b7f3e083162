/* SPDX-License-Identifier: MIT */
/*
 * The hooks, and with GMON_IN_MODULE only those that the startup object has a copy of.
 *
 * Compilers treat all of them as ordinary calls, so they may change what any function may.
 * ra is an address in the callee.  GCC passes the callee's own return address in a0;
 * Clang's hook finds it just below where s0 points.  For clang -pg, see caller.c.
 */
#include "arch/shared/macros.inc"

.macro landing_pad
.endm

.macro open_frame
	addi	sp, sp, -16
	.cfi_def_cfa_offset 16
	sd	ra, 8(sp)
	sd	s0, 0(sp)
	.cfi_offset ra, -8
	.cfi_offset s0, -16
	addi	s0, sp, 16
	.cfi_def_cfa s0, 0
.endm

.macro close_frame
	addi	sp, s0, -16
	.cfi_def_cfa sp, 16
	ld	ra, 8(sp)
	ld	s0, 0(sp)
	addi	sp, sp, 16
	.cfi_def_cfa_offset 0
	.cfi_restore ra
	.cfi_restore s0
.endm

.macro forward_hook target
1:	auipc	t1, %got_pcrel_hi(\target)
	ld	t1, %pcrel_lo(1b)(t1)
	beqz	t1, 2f
	jr	t1
2:	ret
.endm

	hook_section
	.p2align 2
.Lhooks_start:
	define	__cyg_profile_func_enter_bare
	.cfi_startproc
	ld	a0, -8(s0)
	finish	__cyg_profile_func_enter_bare

	define	_mcount
	.cfi_startproc
	ld	t1, gmon_hook_control + GMON_CONTROL_MISS
	mv	a1, ra
	beqz	t1, 1f
	jr	t1
1:	ret
	finish	_mcount

	forward_paired_hooks
.Lhooks_end:

#ifndef GMON_IN_MODULE
	begin	gmon_hook_miss, 2
	mv	a2, s0
	tail	gmon_count_passed
	finish	gmon_hook_miss

/* C finds the hook's return address just below the caller's stack, as after a call that pushes. */
.macro paired name, own_name, function
	.p2align 2
	define	\name
	begin	\own_name, 1
	mv	a3, s0
	open_frame
	addi	a2, sp, 8
	call	\function
	close_frame
	ret
	finish	\own_name
	.size	\name, . - \name
.endm
	paired	__cyg_profile_func_enter, gmon_hook_enter, gmon_trace_enter
	paired	__cyg_profile_func_exit, gmon_hook_exit, gmon_trace_exit

	begin	gmon_call_on_stack, 2
	open_frame
	mv	sp, a2
	mv	t1, a0
	mv	a0, a1
	jalr	t1
	close_frame
	ret
	finish	gmon_call_on_stack
#endif

	define_hook_control .Lhooks_start, .Lhooks_end
