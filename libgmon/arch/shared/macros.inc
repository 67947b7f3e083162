/* SPDX-License-Identifier: MIT */
/* What the assembly of all CPUs shares.  Each defines the macro landing_pad. */
#include "arch/hook_layout.h"

/* A module's own copy of the hooks is code like any other. */
.macro hook_section
#ifdef GMON_IN_MODULE
	.text
#else
	.section gmon_text, "ax", %progbits
#endif
.endm

/* A function of the library's own. */
.macro begin name, alignment=4, visibility=hidden
	.p2align \alignment
	.globl	\name
.ifc \visibility, hidden
	.hidden	\name
.endif
	.type	\name, %function
\name:
	.cfi_startproc
	landing_pad
.endm

.macro finish name
	.cfi_endproc
	.size	\name, . - \name
.endm

/* Weak, because a build may give the flag, and so the startup object, twice. */
.macro define name, kind=function
	.weak	\name
	.type	\name, %\kind
#ifdef GMON_IN_MODULE
	.hidden	\name
#endif
\name:
.endm

/*
 * An ifunc's resolver may run before the PLT is relocated, so the flag has the linker send the calls
 * of -finstrument-functions to the startup object.  The CPU's macro forward_hook jumps on through
 * the GOT, perhaps to a hook of the program's own, or returns while the entry there is still 0.
 */
.macro forward_paired_hooks
#ifdef GMON_IN_MODULE
.irp hook, __cyg_profile_func_enter, __cyg_profile_func_exit
	.p2align 4
	define	__wrap_\hook
	.cfi_startproc
	landing_pad
	forward_hook __real_\hook
	finish	__wrap_\hook
.endr
#endif
.endm

/* On a cache line of its own: a neighbour that threads write would slow them all. */
.macro define_hook_control hooks_start, hooks_end
	.data
	.p2align 6
	.hidden	gmon_hook_control
	define	gmon_hook_control, object
	.zero	GMON_CONTROL_HOOKS_START
	.dc.a	\hooks_start, \hooks_end, 0, 0
	.size	gmon_hook_control, . - gmon_hook_control
	.p2align 6
.endm

	.section .note.GNU-stack, "", %progbits
