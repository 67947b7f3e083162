/* SPDX-License-Identifier: MIT */
/* Frames of x86-64 that compilers do not make.  Each function loops as often as its argument says. */
#define FUNCTION(name) .globl name; .type name, @function; name:
#define END(name) .size name, . - name
#define SPIN 1: dec %rdi; jnz 1b

	.text
/* It keeps its caller's %r12 on the stack, and its %r13 in another register. */
FUNCTION(spin_with_moved_registers)
	.cfi_startproc
	push %r12
	.cfi_adjust_cfa_offset 8
	.cfi_offset %r12, -16
	mov %r13, %r8
	.cfi_register %r13, %r8
	xor %r12d, %r12d
	xor %r13d, %r13d
	SPIN
	mov %r8, %r13
	.cfi_restore %r13
	pop %r12
	.cfi_adjust_cfa_offset -8
	.cfi_restore %r12
	ret
	.cfi_endproc
END(spin_with_moved_registers)

/* No way to the return can be followed past this, so only the table can give the caller. */
#define HIDE_RETURN lea 2f(%rip), %rcx; jmp *%rcx; 2:

#define FRAME_IN(name, base) \
FUNCTION(name) \
	.cfi_startproc; \
	push base; \
	.cfi_adjust_cfa_offset 8; \
	.cfi_offset base, -16; \
	mov %rsp, base; \
	.cfi_def_cfa_register base; \
	sub $200, %rsp; \
	and $-64, %rsp; \
	call spin_with_moved_registers; \
	HIDE_RETURN; \
	mov base, %rsp; \
	pop base; \
	.cfi_def_cfa %rsp, 8; \
	ret; \
	.cfi_endproc; \
END(name)

FRAME_IN(frame_in_saved_register, %r12)
FRAME_IN(frame_in_moved_register, %r13)
FRAME_IN(frame_in_untouched_register, %r11)

/* The CFA is *(%rsp + 8 * %r9) + 8, as in OpenSSL's multiplication of large numbers. */
FUNCTION(frame_by_expression)
	.cfi_startproc
	mov %rsp, %rax
	.cfi_def_cfa_register %rax
	mov $5, %r9d
	sub $72, %rsp
	mov %rax, (%rsp, %r9, 8)
	.cfi_escape 0x0f, 10, 0x77, 0, 0x79, 0, 0x38, 0x1e, 0x22, 0x06, 0x23, 8
	xor %eax, %eax
	call spin_with_moved_registers
	HIDE_RETURN
	add $72, %rsp
	.cfi_def_cfa %rsp, 8
	ret
	.cfi_endproc
END(frame_by_expression)

/* As in vfork. */
FUNCTION(return_in_register)
	.cfi_startproc
	pop %rsi
	.cfi_def_cfa_offset 0
	.cfi_register %rip, %rsi
	SPIN
	jmp *%rsi
	.cfi_endproc
END(return_in_register)

/* The return address is the value ~%rsi. */
FUNCTION(return_by_expression)
	.cfi_startproc
	pop %rsi
	.cfi_def_cfa_offset 0
	.cfi_register %rip, %rsi
	not %rsi
	.cfi_escape 0x16, 16, 3, 0x74, 0, 0x20
	SPIN
	not %rsi
	.cfi_register %rip, %rsi
	jmp *%rsi
	.cfi_endproc
END(return_by_expression)

FUNCTION(many_remembered_states)
	.cfi_startproc
	.rept 10
	.cfi_remember_state
	push %rax
	.cfi_adjust_cfa_offset 8
	.endr
	.rept 3
	pop %rax
	.cfi_restore_state
	.endr
	SPIN
	HIDE_RETURN
	.rept 7
	pop %rax
	.cfi_restore_state
	.endr
	ret
	.cfi_endproc
END(many_remembered_states)

/* It realigns its stack as libjpeg-turbo does, and calls another function without a table. */
FUNCTION(no_table)
	push %rbp
	mov %rsp, %rax
	sub $8, %rsp
	and $-32, %rsp
	mov %rax, (%rsp)
	mov %rsp, %rbp
	sub $64, %rsp
	call 3f
	mov %rbp, %rsp
	pop %rsp
	pop %rbp
	ret
3:	push %rbp
	xor %ebp, %ebp
	SPIN
	pop %rbp
	ret
END(no_table)

/* Its table leaves out a push, and so takes a pointer to a function for the return address. */
FUNCTION(wrong_table)
	.cfi_startproc
	lea bystander + 1(%rip), %rax
	push %rax
	SPIN
	pop %rax
	ret
	.cfi_endproc
END(wrong_table)

FUNCTION(wrong_table_and_hidden_return)
	.cfi_startproc
	lea bystander + 1(%rip), %rax
	push %rax
	SPIN
	HIDE_RETURN
	pop %rax
	ret
	.cfi_endproc
END(wrong_table_and_hidden_return)

	.fill 32, 1, 0x90
FUNCTION(bystander)
	.cfi_startproc
	nop
	ret
	.cfi_endproc
END(bystander)

	.section .note.GNU-stack, "", @progbits
