/* SPDX-License-Identifier: MIT */
/*
 * The hooks, and with GMON_IN_MODULE only those that the startup object has a copy of.
 *
 * A callee pushes its own return address and calls __gnu_mcount_nc, which must pop that
 * back into lr.  All registers but ip are live, and the stack is aligned to only 4 bytes.
 * This is ARM code, which Thumb code can call too.
 */
#include "arch/shared/macros.inc"

	.syntax	unified
	.arm
	.cfi_sections .debug_frame

.macro landing_pad
	.fnstart
.endm

.macro end name
	.fnend
	finish	\name
.endm

.macro forward_hook target
	ldr	r2, 2f
1:	ldr	r2, [pc, r2]
	cmp	r2, #0
	bxne	r2
	bx	lr
2:	.word	\target(GOT_PREL) + (2b - (1b + 8))
	.fnend
.endm

	hook_section
	.p2align 2
.Lhooks_start:
	define	__gnu_mcount_nc
	.cfi_startproc
	.fnstart
	.pad	#4
	.save	{r0-r4, lr}
	push	{r0-r4, lr}
	ldr	r2, 3f
1:	ldr	r2, [pc, r2]
	cmp	r2, #0
	beq	2f
	ldr	r0, [sp, #24]
	bic	r0, r0, #1
	bic	r1, lr, #1
	.movsp	r4
	mov	r4, sp
	bic	sp, r4, #7
	blx	r2
	mov	sp, r4
2:	pop	{r0-r4, ip, lr}
	bx	ip
3:	.word	gmon_hook_control + GMON_CONTROL_MISS - (1b + 8)
	end	__gnu_mcount_nc

	forward_paired_hooks
.Lhooks_end:

#ifndef GMON_IN_MODULE
	begin	gmon_hook_miss, 2
	.save	{r4, lr}
	push	{r4, lr}
	bl	gmon_count_call
	pop	{r4, pc}
	end	gmon_hook_miss

/*
 * C finds the hook's return address just below the caller's stack, as after a call that pushes.
 * It is passed the caller's frame register, and finds that of the other kind of code a word lower.
 */
.macro paired name, own_name, function
	define	\name
	begin	\own_name, 2
	tst	lr, #1
	movne	r3, r7
	moveq	r3, r11
	movne	r2, r11
	moveq	r2, r7
	.save	{r2, lr}
	push	{r2, lr}
	add	r2, sp, #4
	bl	\function
	pop	{r2, pc}
	end	\own_name
	.size	\name, . - \name
.endm
	paired	__cyg_profile_func_enter, gmon_hook_enter, gmon_trace_enter
	paired	__cyg_profile_func_exit, gmon_hook_exit, gmon_trace_exit

	begin	gmon_call_on_stack, 2
	.save	{r11, lr}
	push	{r11, lr}
	.setfp	r11, sp
	mov	r11, sp
	mov	sp, r2
	mov	r3, r0
	mov	r0, r1
#ifdef __ARM_PCS_VFP
	vpush	{d0-d7}
	blx	r3
	vpop	{d0-d7}
#else
	blx	r3
#endif
	mov	sp, r11
	pop	{r11, pc}
	end	gmon_call_on_stack
#endif

	define_hook_control .Lhooks_start, .Lhooks_end
