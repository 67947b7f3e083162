/* SPDX-License-Identifier: MIT */
/*
 * The hooks of code that gmon-run has patched; see common/agent/detours.h.
 *
 * Such code expects no call here, so every register, the flags and the red zone
 * are live.  The stub has stepped over the red zone, pushed %rax, put the hook's
 * argument there and called.  The hook undoes all of that as it returns.
 */
#include "arch/x86_64/macros.inc"
#include "trace/x86_64/offsets.h"

#define RED_ZONE 128
/* The distance from the hook's return address to the function's. */
#define TO_ENTRY_SP (16 + RED_ZONE)
#define TAIL_CALL_FRAME 16

/* Leaves the argument at (%rsp), and the function's return address at TO_ENTRY_SP + 24(%rsp). */
.macro take_over
	save	r11
	mov	%rax, %r11
	seto	%al
	lahf
	save	rax, r11
.endm

.macro hand_back
	restore	rax, rax
	add	$127, %al
	sahf
	restore	r11
	mov	8(%rsp), %rax
	ret	$8 + RED_ZONE
.endm

.macro trace function
	cmpq	$0, gmon_hook_control + GMON_CONTROL_TRACE_ENTRY(%rip)
	je	4f
	lea	TO_ENTRY_SP + 24(%rsp), %r11
	call	\function
4:
.endm

/* Calls the function with %r11, the hook's argument and the frame register. */
.macro into_c name, function
	begin	\name
	prepare_for_c
	mov	%r11, %rdi
	mov	16(%rbp), %rsi
	mov	(%rbp), %rdx
	call	\function
	return_from_c
	finish	\name
.endm

	.section gmon_text, "ax", @progbits

	begin	gmon_detour_count, 6, exported
	take_over
.Lcount:
	count_arc (%rsp), TO_ENTRY_SP + 24(%rsp), hand_back
	mov	TO_ENTRY_SP + 24(%rsp), %r11
	/* A wrapped tail call is counted as the jump that it replaces, and so always misses. */
	lea	gmon_detour_tail_call_return(%rip), %rax
	cmp	%rax, %r11
	jne	5f
	mov	TO_ENTRY_SP + 24 + TAIL_CALL_FRAME(%rsp), %r11
5:	call	gmon_hook_detour_miss
	hand_back
	finish	gmon_detour_count

	begin	gmon_detour_enter, 4, exported
.Lenter:
	take_over
	trace	gmon_hook_detour_entry
	jmp	.Lcount
	finish	gmon_detour_enter

	begin	gmon_detour_leave, 4, exported
.Lleave:
	take_over
	trace	gmon_hook_detour_exit
	hand_back
	finish	gmon_detour_leave

	/* Most calls have ended by an exit hook of their own, and leave nothing to do. */
	begin	gmon_detour_returned, 4, exported
	take_over
	cmpq	$0, gmon_hook_control + GMON_CONTROL_TRACE_ENTRY(%rip)
	je	1f
	mov	gmon_current_trace@gottpoff(%rip), %r11
	mov	%fs:(%r11), %r11
	test	%r11, %r11
	je	1f
	mov	.LDEPTH(%r11), %eax
	shl	$.LCALL_SHIFT, %eax
	je	1f
	add	.LCALLS(%r11), %rax
	lea	TO_ENTRY_SP + 16(%rsp), %r11
	cmp	%r11, .LCALL_ENTRY_SP - .LCALL_SIZE(%rax)
	ja	1f
	call	gmon_hook_detour_return
1:	hand_back
	finish	gmon_detour_returned

	into_c	gmon_hook_detour_miss, gmon_count_arc
	into_c	gmon_hook_detour_entry, gmon_trace_detour_entry
	into_c	gmon_hook_detour_exit, gmon_trace_detour_exit
	into_c	gmon_hook_detour_return, gmon_trace_detour_return

/* Calls a hook as the stubs of gmon-run do. */
.macro as_stub hook, argument:vararg
	lea	-RED_ZONE(%rsp), %rsp
	.cfi_adjust_cfa_offset RED_ZONE
	save	rax
	\argument
	call	\hook
	.cfi_def_cfa_offset 8
.endm

/*
 * Makes a call in place of a tail call of libc, so that the function's exit is seen.  It is here,
 * and not in a stub, because cancellation and exceptions need its unwind rules.
 */
	begin	gmon_detour_tail_call, 4, exported
	save	r11
	call	*%r11
	.globl	gmon_detour_tail_call_return
	.hidden	gmon_detour_tail_call_return
gmon_detour_tail_call_return:
	restore	r11
	as_stub	.Lleave, mov $0, %eax
	ret
	finish	gmon_detour_tail_call

/* An empty function with its stubs, for the calibration. */
	begin	gmon_probe_detour
	as_stub	.Lenter, lea gmon_probe_detour + 1(%rip), %rax
	as_stub	.Lleave, mov $0, %eax
	ret
	finish	gmon_probe_detour
