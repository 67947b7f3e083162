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
	.section .rodata
	.p2align 2
3:	.long	1b - 3b, 2b - 3b
	.text

/* Its return has one byte, and cannot move with the call. */
	function returns_after_call, 0
	call	return_address
	ret
	end	returns_after_call
	wall	wall_2

/* The only padding within its reach lies where the unwind table describes another frame. */
	function far_from_padding, 0
	mov	%edi, %eax
	ret
	end	far_from_padding

	function has_padding_in_frame, 0
	sub	$24, %rsp
	.cfi_adjust_cfa_offset 24
	jmp	1f
	.nops	8
1:	add	$24, %rsp
	.cfi_adjust_cfa_offset -24
	ret
	end	has_padding_in_frame
	wall	wall_3

/* Goes to the second label once the argument is used up, and to the first until then. */
.macro count_down_by table
	inc	%eax
	dec	%edi
	setle	%cl
	movzbl	%cl, %ecx
	lea	\table(%rip), %rdx
.endm

.macro jump_by_distance
	movslq	(%rdx, %rcx, 4), %rcx
	add	%rdx, %rcx
	jmp	*%rcx
.endm

.macro table in, label, directive, entries:vararg
	.pushsection \in
	.p2align 3
\label:	\directive \entries
	.popsection
.endm

/* As for goto *(&&base + offsets[i]). */
	function adds_to_label
	xor	%eax, %eax
1:	count_down_by 3f
	movswq	(%rdx, %rcx, 2), %rcx
	lea	2f(%rip), %rdx
	add	%rdx, %rcx
	jmp	*%rcx
2:	ret
	end	adds_to_label
	table	.rodata, 3, .short, 1b - 2b, 0

/* As in the large code model. */
	function has_wide_table
	xor	%eax, %eax
1:	count_down_by 3f
	add	(%rdx, %rcx, 8), %rdx
	jmp	*%rdx
2:	ret
	end	has_wide_table
	table	.rodata, 3, .quad, 1b - 3b, 2b - 3b

	function has_start_in_table
1:	count_down_by 3f
	jmp	*(%rdx, %rcx, 8)
2:	mov	%edi, %eax
	ret
	end	has_start_in_table
	table	.data.rel.ro, 3, .quad, 1b, 2b

/* It also takes an address within its table, as for array[i - 1] with the array behind that. */
	function points_into_table
	xor	%eax, %eax
1:	count_down_by 3f
	lea	3f + 4(%rip), %rsi
	xor	$1, %ecx
	jump_by_distance
2:	ret
	end	points_into_table
	table	.rodata, 3, .long, 2b - 3b, 1b - 3b

	function switches_when_cold
	xor	%eax, %eax
1:	count_down_by 3f
	jmp	switches_when_cold.cold
2:	ret
	end	switches_when_cold
	table	.rodata, 3, .long, 1b - 3b, 2b - 3b

	function switches_when_cold.cold
	jump_by_distance
	end	switches_when_cold.cold

	function loops_when_cold
	sub	$1, %edi
	mov	%edi, %eax
	jg	loops_when_cold.cold
	ret
	end	loops_when_cold

	function loops_when_cold.cold
	jmp	loops_when_cold
	end	loops_when_cold.cold

	function loops_to_no_op
	endbr64
1:	.nops	5
	dec	%edi
	jg	1b
	mov	%edi, %eax
	ret
	end	loops_to_no_op

/* Its constants look like instructions, of which one returns. */
	function holds_constants
	lea	1f(%rip), %rax
	mov	4(%rax), %eax
	ret
1:	.long	0x90909090, 0xc3909090
	end	holds_constants

/* The constants behind it look like a return and padding, and are within its reach. */
	wall	wall_4
	function precedes_constants, 0
	mov	%edi, %eax
	ret
	end	precedes_constants
.Lconstants:
	.quad	0xccccccccccccccc3

	function reads_constants, 0
	lea	.Lconstants(%rip), %rax
	mov	4(%rax), %eax
	ret
	end	reads_constants
	wall	wall_5

/* A pointer in data leads past its first instruction. */
	function entered_by_pointer
	inc	%edi
	lea	1(%rdi), %eax
	ret
	end	entered_by_pointer
	table	.data, second_way, .quad, entered_by_pointer + 2

	function follows_pointer
	jmp	*second_way(%rip)
	end	follows_pointer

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
