/* SPDX-License-Identifier: MIT */
/*
 * Does what fast_path.h does for GCC's hooks, in a plain trace with cycles as its clock, and
 * follows direct tail calls too.  Anything else goes on to cpu_hooks.c with nothing changed.
 *
 * This copy of the logic exists because a call into C must save nine registers.  Without it a
 * traced call takes 420 instructions in place of 210 and a third more time, which misses the
 * benchmarks' targets, and a call that a filter leaves out takes twice as long.  Without
 * just the tail calls, a call in Duktape takes a quarter more time.
 *
 * Every register but the flags is live, except %r11 at an entry.
 */
#include "arch/x86_64/macros.inc"
#include "trace/x86_64/offsets.h"

/* %r11 points to the thread's trace, and %rcx just above its innermost call, which is number -1. */
#define THREAD(member) .L##member(%r11)
#define CALL(number, member) ((number) * .LCALL_SIZE + .LCALL_##member)(%rcx)

/* These are added to union gmon_fill, and so change the used words and the depth at once. */
#define ONE_WORD_DEEPER 0x100000001
#define ONE_WORD_SHALLOWER (1 - 0x100000000)
#define RET 0xc3
#define JMP 0xe9
#define SHORT_JMP 0xeb

/* Becomes the holder of the trace.  Leaves that in %r11, entry_sp in %rdx and the depth in %ecx. */
.macro hold_trace entry_sp, fail, give_up
	mov	gmon_current_trace@gottpoff(%rip), %r11
	mov	%fs:(%r11), %r11
	test	%r11, %r11
	je	\fail
	lea	\entry_sp, %rdx
	xor	%eax, %eax
	cmpxchg	%rdx, THREAD(HOLDER)
	jne	\fail
	mov	THREAD(FILL), %eax
	cmp	THREAD(WORD_LIMIT), %eax
	jae	\give_up
	mov	THREAD(DEPTH), %ecx
.endm

.macro find_calls
	shl	$.LCALL_SHIFT, %ecx
	add	THREAD(CALLS), %rcx
.endm

/* Goes on if the innermost call's return address is still on the stack. */
.macro check_not_overwritten
	mov	CALL(-1, ENTRY_SP), %rax
	mov	(%rax), %rax
	cmp	%rax, CALL(-1, RETURN)
	jne	.Lentry_given_up
.endm

/* Goes on if %rdx lies between lowest_known_sp and the innermost call; see thread_stacks.h. */
.macro check_known_sp elsewhere
	cmp	THREAD(LOWEST_KNOWN_SP), %rdx
	jb	\elsewhere
	cmp	CALL(-1, ENTRY_SP), %rdx
	jae	\elsewhere
.endm

/* Leaves the time in %rax, and the ticks since the last event in %rdx. */
.macro read_clock give_up
	rdtsc
	shl	$32, %rdx
	or	%rdx, %rax
	mov	%rax, %rdx
	sub	THREAD(WRITTEN_TICKS), %rdx
	cmp	THREAD(BRIEF_GAP_TICKS), %rdx
	ja	\give_up
	cmpl	$0, THREAD(QUEUED)
	jne	\give_up
	mov	%rax, THREAD(NOW_TICKS)
.endm

/* Stores %edx as word %eax of the block. */
.macro store_word
	shl	$2, %eax
	add	THREAD(BLOCK), %rax
	mov	%edx, .LBLOCK_HEADER_SIZE(%rax)
.endm

/* Writes the word in %edx, after a word for any new overhead, and adds the change to the fill. */
.macro put_word change
	mov	THREAD(NOW_OVERHEAD), %rax
	sub	THREAD(WRITTEN_OVERHEAD), %rax
	jbe	9f
	call	.Lput_overhead
9:	mov	THREAD(FILL), %eax
	store_word
	movabs	$\change, %rax
	add	%rax, THREAD(FILL)
.endm

/* Shows the new words to readers. */
.macro publish
	mov	THREAD(FILL), %eax
	mov	THREAD(BLOCK), %rdx
	mov	%rax, .LBLOCK_WORD_COUNT(%rdx)
.endm

/* The innermost call is over.  If it made a tail call that no sample saw, ends it by a guess. */
.macro end_jumped_call give_up, again
	cmpq	$0, CALL(-1, JUMP)
	je	\give_up
	mov	CALL(-1, ENTRY_SP), %rax
	cmp	%rax, CALL(-2, ENTRY_SP)
	je	\give_up
	mov	THREAD(NOW_TICKS), %rdx
	cmp	%rdx, THREAD(SEEN_OPEN_TICKS)
	ja	\give_up
	sub	THREAD(WRITTEN_TICKS), %rdx
	cmp	THREAD(BRIEF_GAP_TICKS), %rdx
	ja	\give_up
	add	%rdx, THREAD(WRITTEN_TICKS)
	mov	%edx, %ecx
	mov	$.LGUESS_WORD, %edx
	put_word 1
	mov	%ecx, %edx
	shl	$.LKIND_BITS, %edx
	or	$.LEXIT_WORD, %edx
	decl	THREAD(DEPTH)
	incq	THREAD(EXIT_COUNT)
	put_word ONE_WORD_SHALLOWER
	publish
	movq	$0, THREAD(HOLDER)
	jmp	\again
.endm

/*
 * Ends a hook, and defines the labels that hold_trace jumps to.  If the hook has given up, or if
 * events have been queued, it calls `rest` with its stack in %rdx and is_done in %eax.
 */
.macro release_trace stack, rest, fail, give_up, registers:vararg
	publish
.L\rest\()_done:
	movq	$0, THREAD(HOLDER)
	cmpl	$0, THREAD(QUEUED)
	jne	7f
	.cfi_remember_state
	restore	\registers
	ret
	.cfi_restore_state
7:	mov	$1, %eax
	jmp	8f
\give_up:
	movq	$0, THREAD(HOLDER)
\fail:
	xor	%eax, %eax
8:	lea	\stack, %rdx
	call	\rest
	.cfi_remember_state
	restore	\registers
	ret
	.cfi_restore_state
.endm

	.section gmon_text, "ax", @progbits

/* Writes the overhead in %rax.  What is too much for one word is left for the next event. */
	begin	gmon_hook_put_overhead, 6
.Lput_overhead:
	save	rdx
	mov	$.LLARGEST_VALUE, %edx
	cmp	%rdx, %rax
	cmovb	%eax, %edx
	add	%rdx, THREAD(WRITTEN_OVERHEAD)
	shl	$.LKIND_BITS, %edx
	or	$.LOVERHEAD_WORD, %edx
	mov	THREAD(FILL), %eax
	store_word
	incq	THREAD(FILL)
	restore	rdx
	ret
	finish	gmon_hook_put_overhead

/* The return address of __gmon_fentry__, which is in the function, and above it the function's. */
#define IN_FUNCTION 40(%rsp)
#define AT_ENTRY_SP 48(%rsp)

/* Called by __gmon_fentry__. */
	begin	gmon_hook_trace_entry, 6
	save	rax, rcx, rdx, rsi
	/* The call is counted next, and the events keep pushing its counter out of the cache. */
	mov	gmon_hook_table@gottpoff(%rip), %r11
	mov	%fs:(%r11), %r11
	imul	$GMON_HASH_FACTOR, AT_ENTRY_SP, %eax
	add	IN_FUNCTION, %eax
	and	GMON_TABLE_MASK(%r11), %eax
	prefetcht0 GMON_TABLE_SLOTS(%r11, %rax, GMON_HASH_SCALE)
.Lentry_starts:
	hold_trace AT_ENTRY_SP, .Lentry_failed, .Lentry_given_up
	cmp	THREAD(DEPTH_LIMIT), %ecx
	jae	.Lmay_be_too_deep
	find_calls
	mov	THREAD(PAUSES), %rax
	cmpq	$0, (%rax)
	jne	.Lentry_given_up
	mov	%rdx, CALL(0, ENTRY_SP)
	mov	(%rdx), %rax
	mov	%rax, CALL(0, RETURN)
	movq	$0, CALL(0, JUMP)

	/* This is gmon_site_at. */
	mov	IN_FUNCTION, %eax
	shr	$GMON_SITE_SHIFT, %eax
.Lfind_site:
	mov	gmon_site_table(%rip), %rsi
	and	.LSITES_MASK(%rsi), %eax
	mov	.LSITES_SLOTS(%rsi, %rax, 8), %rsi
	test	%rsi, %rsi
	je	.Lentry_given_up
	mov	IN_FUNCTION, %rdx
	cmp	%rdx, .LSITE_KEY(%rsi)
	jne	.Lother_site
	mov	%rsi, CALL(0, SITE)
	mov	.LSITE_BRIEF_WORD(%rsi), %esi
	test	%esi, %esi
	je	.Lmay_be_left_out

	/* This is gmon_is_known_inside, for the innermost call. */
	lea	AT_ENTRY_SP, %rax
	sub	CALL(-1, ENTRY_SP), %rax
	je	.Lmay_be_tail_call
	imul	$GMON_DISTANCE_FACTOR, %rax, %rax
	add	AT_ENTRY_SP, %rax
	movzwl	%ax, %edx
	xor	CALL(-1, SITE), %rax
	shl	$3, %edx
	add	gmon_walk_cache(%rip), %rdx
	cmp	%rax, (%rdx)
	jne	.Lother_key
.Lis_known:
	check_not_overwritten
	read_clock .Lentry_given_up
.Lenters:
	mov	%rax, THREAD(WRITTEN_TICKS)
	mov	%rax, CALL(0, TICKS)
	shl	$.LKIND_BITS, %edx
	or	%esi, %edx
	incl	THREAD(DEPTH)
	put_word ONE_WORD_DEEPER
	release_trace IN_FUNCTION, gmon_hook_finish_fentry, .Lentry_failed, .Lentry_given_up, rsi, rdx, rcx, rax

.Lother_site:
	inc	%eax
	jmp	.Lfind_site
.Lother_key:
	xor	$8, %rdx
	cmp	%rax, (%rdx)
	je	.Lis_known
	jmp	.Lentry_given_up

.Lmay_be_too_deep:
	cmp	THREAD(LEFT_OUT_DEPTH), %ecx
	jb	.Lentry_given_up
	find_calls
	jmp	.Lleft_out
.Lmay_be_left_out:
	mov	CALL(0, SITE), %rsi
	cmpb	$0, .LSITE_IS_CHOSEN(%rsi)
	jne	.Lentry_given_up
	lea	AT_ENTRY_SP, %rdx
.Lleft_out:
	check_known_sp .Lentry_given_up
	check_not_overwritten
	mov	THREAD(FILTERED_TICKS), %rax
	add	%rax, THREAD(NOW_OVERHEAD)
	add	%rax, THREAD(CHARGED_TICKS)
	jmp	.Lgmon_hook_finish_fentry_done

.Lmay_be_tail_call:
	mov	AT_ENTRY_SP, %rax
	cmp	%rax, CALL(-1, RETURN)
	je	1f
	end_jumped_call .Lentry_given_up, .Lentry_starts
1:	mov	CALL(0, ENTRY_SP), %rax
	cmp	%rax, CALL(-GMON_SENTINELS, ENTRY_SP)
	je	.Lentry_given_up
	sub	CALL(-1, JUMP), %rdx
	cmp	$GMON_PROLOGUE_SIZE, %rdx
	jae	.Lentry_given_up
	read_clock .Lentry_given_up
	movq	$0, CALL(-1, JUMP)
	jmp	.Lenters
	finish	gmon_hook_trace_entry

/* Jumped to by __return__. */
	begin	gmon_hook_trace_exit, 6
	save	rax, rcx, rdx, r11
.Lexit_starts:
	hold_trace 40(%rsp), .Lexit_failed, .Lexit_given_up
	find_calls
	cmp	%rdx, CALL(-1, ENTRY_SP)
	jne	.Lmay_have_been_left_out
	cmpq	$0, CALL(-1, JUMP)
	jne	.Lexit_given_up
	read_clock .Lexit_given_up
	/* The instruction after the hook's call shows whether the function returns or jumps. */
	mov	32(%rsp), %rax
	cmpb	$RET, (%rax)
	jne	.Ljumps
	add	%rdx, THREAD(WRITTEN_TICKS)
	shl	$.LKIND_BITS, %edx
	/* A chain of tail calls ends at once. */
1:	or	$.LEXIT_WORD, %edx
	decl	THREAD(DEPTH)
	incq	THREAD(EXIT_COUNT)
	put_word ONE_WORD_SHALLOWER
	xor	%edx, %edx
	sub	$.LCALL_SIZE, %rcx
	mov	CALL(0, ENTRY_SP), %rax
	cmp	%rax, CALL(-1, ENTRY_SP)
	je	1b
	release_trace 32(%rsp), gmon_hook_finish_return, .Lexit_failed, .Lexit_given_up, r11, rdx, rcx, rax

.Lmay_have_been_left_out:
	cmp	%rdx, CALL(-2, ENTRY_SP)
	jne	1f
	end_jumped_call .Lexit_given_up, .Lexit_starts
1:	check_known_sp .Lexit_given_up
	jmp	.Lgmon_hook_finish_return_done

.Ljumps:
	cmpb	$JMP, (%rax)
	jne	2f
	movslq	1(%rax), %rdx
	lea	5(%rax, %rdx), %rax
	jmp	3f
2:	cmpb	$SHORT_JMP, (%rax)
	jne	.Lexit_given_up
	movsbq	1(%rax), %rdx
	lea	2(%rax, %rdx), %rax
3:	mov	%rax, CALL(-1, JUMP)
	mov	THREAD(FILL), %eax
	mov	THREAD(BLOCK), %rdx
	mov	%rax, .LBLOCK_JUMP_WORD_COUNT(%rdx)
	jmp	.Lgmon_hook_finish_return_done
	finish	gmon_hook_trace_exit
