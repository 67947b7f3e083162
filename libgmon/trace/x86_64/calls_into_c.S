/* SPDX-License-Identifier: MIT */
/*
 * The ways from the trace's hooks into C, which uses no vector register.
 *
 * The first two are called by fast_path.S, with any stack alignment.  Their arguments
 * are in %rdx, %eax and %r11, and they keep all registers that it has not saved.
 */
#include "arch/x86_64/macros.inc"

.macro into_c name, function
	begin	\name
	prepare_for_c
	mov	%rdx, %rdi
	mov	%eax, %esi
	mov	%r11, %rdx
	mov	(%rbp), %rcx
	call	\function
	return_from_c
	finish	\name
.endm

/* The hooks of -finstrument-functions are ordinary calls. */
.macro instrument_hook name, function
	.p2align 4
	.weak	\name
	.type	\name, @function
\name:
.L\name:
	.cfi_startproc
	_CET_ENDBR
	mov	%rsp, %rdx
	mov	%rbp, %rcx
	jmp	\function
	finish	\name
.endm

	.section gmon_text, "ax", @progbits
	into_c	gmon_hook_finish_fentry, gmon_trace_fentry
	into_c	gmon_hook_finish_return, gmon_trace_return
	instrument_hook __cyg_profile_func_enter, gmon_trace_enter
	instrument_hook __cyg_profile_func_exit, gmon_trace_exit

/* Empty functions as compilers make them, for the calibration. */
	begin	gmon_probe_plain
	ret
	finish	gmon_probe_plain

	begin	gmon_probe_fentry
	call	__gmon_fentry__
	call	__return__
	ret
	finish	gmon_probe_fentry

	begin	gmon_probe_instrumented
	call	gmon_hook_count
	push	%rbx
	.cfi_def_cfa_offset 16
.irp hook, enter, exit
	lea	gmon_probe_instrumented(%rip), %rdi
	mov	8(%rsp), %rsi
	call	.L__cyg_profile_func_\hook
.endr
	pop	%rbx
	.cfi_def_cfa_offset 8
	ret
	finish	gmon_probe_instrumented
