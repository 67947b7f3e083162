/* SPDX-License-Identifier: MIT */
/* The least that any hook can cost: a direct call and a return. */
	.text
	.globl	__fentry__
	.hidden	__fentry__
	.p2align 6
__fentry__:
	ret
	.section .note.GNU-stack, "", @progbits
