/* SPDX-License-Identifier: MIT */
/* Functions that start with instructions whose lengths Capstone 4 gets wrong, or does not know. */
	.text
.macro function name
	.p2align 4
	.globl \name
	.type \name, @function
\name:
.endm

function rounds_and_returns
	vaddpd {ru-sae}, %zmm1, %zmm0, %zmm0
	ret
	.size rounds_and_returns, . - rounds_and_returns

/* If the prefix of the increment were moved without it, only 32 bits would change. */
function rounds_and_adds
	vaddsd {rd-sae}, %xmm1, %xmm0, %xmm0
	incq (%rdi)
	ret
	.size rounds_and_adds, . - rounds_and_adds

/* The loop's target is found only if the sweep keeps its step. */
function rounds_in_a_loop
	mov $3, %cl
1:	vaddpd {rz-sae}, %zmm1, %zmm0, %zmm0
	dec %cl
	vaddpd {rz-sae}, %zmm1, %zmm0, %zmm0
	jnz 1b
	ret
	.size rounds_in_a_loop, . - rounds_in_a_loop

/* Its displacement is not its last part. */
function reads_by_rip
	vpshufd $0xe4, fours(%rip), %zmm0
	ret
	.size reads_by_rip, . - reads_by_rip

/* Nothing calls these two, as few CPUs have that instruction. */
function starts_with_unknown
	vaddph %zmm1, %zmm0, %zmm0
	ret
	.size starts_with_unknown, . - starts_with_unknown

function has_unknown_later
	mov $1, %eax
	vaddph fours(%rip), %zmm0, %zmm0
	ret
	.size has_unknown_later, . - has_unknown_later

	.section .rodata
fours:	.double 4, 4, 4, 4, 4, 4, 4, 4
	.section .note.GNU-stack, "", @progbits
