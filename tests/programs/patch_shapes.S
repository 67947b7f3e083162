/* SPDX-License-Identifier: MIT */
/* Functions that are awkward to patch.  Each takes a number and returns one; see patch_shapes.c. */

.macro function name, alignment=4
	.p2align \alignment
	.globl	\name
	.type	\name, @function
\name:
	.cfi_startproc
.endm

.macro end name
	.cfi_endproc
	.size	\name, . - \name
.endm

/* Keeps padding out of a short jump's reach. */
.macro wall name
	function \name, 0
	.rept 50
	add	$1, %eax
	.endr
	ret
	end	\name
.endm

	.text
	function tiny_with_padding
	mov	%edi, %eax
	ret
	end	tiny_with_padding

	function with_landing_pad
	endbr64
	lea	1(%rdi), %eax
	ret
	end	with_landing_pad

	function reads_by_rip
	cmpl	$7, seven(%rip)
	sete	%al
	movzbl	%al, %eax
	ret
	end	reads_by_rip

	function branches_at_once
	test	%edi, %edi
	js	1f
	mov	$10, %eax
	ret
	.p2align 4
1:	mov	$20, %eax
	ret
	end	branches_at_once

	function calls_at_once
	push	%rax
	.cfi_adjust_cfa_offset 8
	call	return_address
1:	lea	1b(%rip), %rcx
	sub	%rcx, %rax
	pop	%rcx
	.cfi_adjust_cfa_offset -8
	ret
	end	calls_at_once

	function calls_through_pointer
	push	%rax
	.cfi_adjust_cfa_offset 8
	call	*pointer(%rip)
1:	lea	1b(%rip), %rcx
	sub	%rcx, %rax
	pop	%rcx
	.cfi_adjust_cfa_offset -8
	ret
	end	calls_through_pointer

	function return_address
	mov	(%rsp), %rax
	ret
	end	return_address

	function jumps_away_if
	test	%edi, %edi
	jns	with_landing_pad
	mov	$-9, %eax
	ret
	end	jumps_away_if

/* Two bytes are free, and the padding before it takes the long jump. */
	function loops_near_start
	xor	%eax, %eax
1:	add	%edi, %eax
	dec	%edi
	jg	1b
	ret
	end	loops_near_start

	function loops_at_start
	dec	%edi
	jg	loops_at_start
	mov	%edi, %eax
	ret
	end	loops_at_start

	function has_data
	mov	$3, %eax
	ret
	.byte	0x06, 0x07
	end	has_data

	function starts_with_jrcxz
	jrcxz	1f
1:	mov	$4, %eax
	ret
	end	starts_with_jrcxz

	wall	wall_1
	function too_short, 0
	mov	%edi, %eax
	ret
	end	too_short

	function jumped_into, 0
	inc	%edi
.Lsecond_way_in:
	lea	1(%rdi), %eax
	ret
	end	jumped_into

/* Only the table shows that its first bytes are a case. */
	function case_near_start, 0
	xor	%eax, %eax
1:	inc	%eax
	dec	%edi
	setle	%cl
	movzbl	%cl, %ecx
	lea	3f(%rip), %rdx
	movslq	(%rdx, %rcx, 4), %rcx
	add	%rdx, %rcx
	jmp	*%rcx
2:	ret
	end	case_near_start
	wall	wall_2
	.section .rodata
	.p2align 2
3:	.long	1b - 3b, 2b - 3b
	.text

	function takes_second_way
	{disp32} jmp .Lsecond_way_in
	end	takes_second_way

	function leaves_all_alone
	nopl	0(%rax, %rax, 1)
	ret
	end	leaves_all_alone

#define REGISTERS rax, rbx, rcx, rdx, rsi, rdi, r8, r9, r10, r11, rbp

/* Returns 0 if no register, flag or word of the red zone has changed across a call. */
	function keeps_state
	push	%rbx
	push	%rbp
	.cfi_adjust_cfa_offset 16
	push	%rdi
	.cfi_adjust_cfa_offset 8
	push	%rdi
	popf
	.set	value, 100
.irp register, REGISTERS
	mov	$value, %\register
	mov	%\register, (-16 - 8 * (value - 100))(%rsp)
	.set	value, value + 1
.endr
	movq	%rbx, %xmm15
	call	leaves_all_alone
	pushf
	.set	value, 100
.irp register, REGISTERS
	cmp	$value, %\register
	jne	1f
	cmpq	$value, (-8 - 8 * (value - 100))(%rsp)
	jne	1f
	.set	value, value + 1
.endr
	movq	%xmm15, %rax
	cmp	%rax, %rbx
	jne	1f
	mov	(%rsp), %rax
	xor	8(%rsp), %rax
	and	$0x8d5, %eax
	jmp	2f
1:	mov	$-1, %eax
2:	add	$16, %rsp
	pop	%rbp
	pop	%rbx
	.cfi_def_cfa_offset 8
	ret
	end	keeps_state

	.data
seven:	.long	7
	.p2align 3
pointer:
	.quad	return_address

	.section .note.GNU-stack, "", @progbits
