/* SPDX-License-Identifier: MIT */
/*
 * The usual entries and exits of a trace with cycles as its clock: what quick.h
 * does, in half the instructions, and direct tail calls too.  Anything else goes
 * on to C with nothing changed.  As there, the lane is marked busy meanwhile.
 *
 * Every register but the flags is live, except %r11 at an entry: only GCC calls these.
 */
#include "arch/x86_64/macros.inc"
#include "trace/x86_64/offsets.h"

#define LANE(member) GMON_LANE_##member(%r11)
/* %rcx points just above the innermost frame. */
#define FRAME(number, member) ((number) * GMON_FRAME_SIZE + GMON_FRAME_##member)(%rcx)

#define ONE_WORD_DEEPER 0x100000001
#define ONE_WORD_SHALLOWER (1 - 0x100000000)
#define RET 0xc3
#define JMP 0xe9
#define SHORT_JMP 0xeb

/* Leaves the lane in %r11, the slot in %rdx, and %rcx as FRAME needs it. */
.macro take_lane slot, fail, give_up
	mov	gmon_own_lane@gottpoff(%rip), %r11
	mov	%fs:(%r11), %r11
	test	%r11, %r11
	je	\fail
	lea	\slot, %rdx
	xor	%eax, %eax
	cmpxchg	%rdx, LANE(BUSY)
	jne	\fail
	mov	LANE(USED), %eax
	cmp	LANE(CYCLES_LIMIT), %eax
	jae	\give_up
	mov	LANE(DEPTH), %ecx
.endm

.macro find_frames
	shl	$GMON_FRAME_SHIFT, %ecx
	add	LANE(FRAMES), %rcx
.endm

/* Goes on if the innermost call's return address is still in its slot. */
.macro check_not_overwritten
	mov	FRAME(-1, SLOT), %rax
	mov	(%rax), %rax
	cmp	%rax, FRAME(-1, RETURN)
	jne	.Lentry_given_up
.endm

/* Goes on if the slot in %rdx lies between the floor and the innermost call; see stacks.h. */
.macro check_floor elsewhere
	cmp	LANE(FLOOR), %rdx
	jb	\elsewhere
	cmp	FRAME(-1, SLOT), %rdx
	jae	\elsewhere
.endm

/* Leaves the time in %rax, and the ticks since the last event in %rdx. */
.macro read_clock give_up
	rdtsc
	shl	$32, %rdx
	or	%rdx, %rax
	mov	%rax, %rdx
	sub	LANE(WRITTEN_TICKS), %rdx
	cmp	LANE(BRIEF_TICKS), %rdx
	ja	\give_up
	cmpl	$0, LANE(QUEUED)
	jne	\give_up
	mov	%rax, LANE(NOW_TICKS)
.endm

.macro store_word
	shl	$2, %eax
	add	LANE(BLOCK), %rax
	mov	%edx, GMON_BLOCK_HEADER(%rax)
.endm

/* The word is in %edx.  The depth comes before it, and the count after. */
.macro put_word change
	mov	LANE(NOW_OWN), %rax
	sub	LANE(WRITTEN_OWN), %rax
	jbe	9f
	call	.Lput_own
9:	mov	LANE(USED), %eax
	store_word
	movabs	$\change, %rax
	add	%rax, LANE(USED)
.endm

.macro publish
	mov	LANE(USED), %eax
	mov	LANE(BLOCK), %rdx
	mov	%rax, GMON_BLOCK_WORD_COUNT(%rdx)
.endm

/* The innermost call is over.  If it ended in a tail call that no sample saw, writes that. */
.macro end_jumped_call give_up, again
	cmpq	$0, FRAME(-1, JUMP)
	je	\give_up
	mov	FRAME(-1, SLOT), %rax
	cmp	%rax, FRAME(-2, SLOT)
	je	\give_up
	mov	LANE(NOW_TICKS), %rdx
	cmp	%rdx, LANE(SEEN_OPEN_TICKS)
	ja	\give_up
	sub	LANE(WRITTEN_TICKS), %rdx
	cmp	LANE(BRIEF_TICKS), %rdx
	ja	\give_up
	add	%rdx, LANE(WRITTEN_TICKS)
	mov	%edx, %ecx
	mov	$GMON_GUESS_WORD, %edx
	put_word 1
	mov	%ecx, %edx
	shl	$4, %edx
	or	$GMON_EXIT_WORD, %edx
	decl	LANE(DEPTH)
	incq	LANE(EXIT_COUNT)
	put_word ONE_WORD_SHALLOWER
	publish
	movq	$0, LANE(BUSY)
	jmp	\again
.endm

/* With the labels of take_lane.  The rest of the work is passed the hook's stack and the outcome. */
.macro release_lane stack, rest, fail, give_up, registers:vararg
	publish
.L\rest\()_done:
	movq	$0, LANE(BUSY)
	cmpl	$0, LANE(QUEUED)
	jne	7f
	.cfi_remember_state
	restore	\registers
	ret
	.cfi_restore_state
7:	mov	$GMON_OUTCOME_QUEUED, %eax
	jmp	8f
\give_up:
	movq	$0, LANE(BUSY)
\fail:
	mov	$GMON_OUTCOME_NOT_DONE, %eax
8:	lea	\stack, %rdx
	call	\rest
	.cfi_remember_state
	restore	\registers
	ret
	.cfi_restore_state
.endm

	.section gmon_text, "ax", @progbits

/* What is too much for one word is left for the next event. */
	begin	gmon_hook_put_own, 6
.Lput_own:
	save	rdx
	mov	$GMON_LARGEST_WORD_VALUE, %edx
	cmp	%rdx, %rax
	cmovb	%eax, %edx
	add	%rdx, LANE(WRITTEN_OWN)
	shl	$4, %edx
	or	$GMON_OWN_WORD, %edx
	mov	LANE(USED), %eax
	store_word
	incq	LANE(USED)
	restore	rdx
	ret
	finish	gmon_hook_put_own

/* The return address of __gmon_fentry__, which is in the function, and the function's own. */
#define IN_FUNCTION 40(%rsp)
#define ENTRY_SLOT 48(%rsp)

/* Called by __gmon_fentry__. */
	begin	gmon_hook_trace_entry, 6
	save	rax, rcx, rdx, rsi
	/* The count comes next, and its slot is seldom in the cache that the events run through. */
	mov	gmon_hook_table@gottpoff(%rip), %r11
	mov	%fs:(%r11), %r11
	imul	$GMON_HASH_FACTOR, ENTRY_SLOT, %eax
	add	IN_FUNCTION, %eax
	and	GMON_TABLE_MASK(%r11), %eax
	prefetcht0 GMON_TABLE_SLOTS(%r11, %rax, GMON_HASH_SCALE)
.Lentry_starts:
	take_lane ENTRY_SLOT, .Lentry_failed, .Lentry_given_up
	cmp	LANE(QUICK_DEPTH), %ecx
	jae	.Lmay_be_too_deep
	find_frames
	mov	LANE(IS_PAUSED), %rax
	cmpq	$0, (%rax)
	jne	.Lentry_given_up
	mov	%rdx, FRAME(0, SLOT)
	mov	(%rdx), %rax
	mov	%rax, FRAME(0, RETURN)
	movq	$0, FRAME(0, JUMP)

	mov	IN_FUNCTION, %eax
	shr	$GMON_SITE_SHIFT, %eax
.Lfind_site:
	mov	gmon_site_table(%rip), %rsi
	and	GMON_SITES_MASK(%rsi), %eax
	mov	GMON_SITES_SLOTS(%rsi, %rax, 8), %rsi
	test	%rsi, %rsi
	je	.Lentry_given_up
	mov	IN_FUNCTION, %rdx
	cmp	%rdx, GMON_SITE_KEY(%rsi)
	jne	.Lother_site
	mov	%rsi, FRAME(0, SITE)
	mov	GMON_SITE_BRIEF_WORD(%rsi), %esi
	test	%esi, %esi
	je	.Lmay_be_left_out

	/* See known_calls.h. */
	lea	ENTRY_SLOT, %rax
	sub	FRAME(-1, SLOT), %rax
	je	.Lmay_be_tail_call
	imul	$GMON_DISTANCE_FACTOR, %rax, %rax
	add	ENTRY_SLOT, %rax
	movzwl	%ax, %edx
	xor	FRAME(-1, SITE), %rax
	shl	$3, %edx
	add	gmon_known_calls(%rip), %rdx
	cmp	%rax, (%rdx)
	jne	.Lother_key
.Lis_known:
	check_not_overwritten
	read_clock .Lentry_given_up
.Lenters:
	mov	%rax, LANE(WRITTEN_TICKS)
	mov	%rax, FRAME(0, TICKS)
	shl	$4, %edx
	or	%esi, %edx
	incl	LANE(DEPTH)
	put_word ONE_WORD_DEEPER
	release_lane IN_FUNCTION, gmon_hook_finish_fentry, .Lentry_failed, .Lentry_given_up, rsi, rdx, rcx, rax

.Lother_site:
	inc	%eax
	jmp	.Lfind_site
.Lother_key:
	xor	$8, %rdx
	cmp	%rax, (%rdx)
	je	.Lis_known
	jmp	.Lentry_given_up

.Lmay_be_too_deep:
	cmp	LANE(SKIPPED_DEPTH), %ecx
	jb	.Lentry_given_up
	find_frames
	jmp	.Lleft_out
.Lmay_be_left_out:
	mov	FRAME(0, SITE), %rsi
	cmpb	$0, GMON_SITE_IS_CHOSEN(%rsi)
	jne	.Lentry_given_up
	lea	ENTRY_SLOT, %rdx
.Lleft_out:
	check_floor .Lentry_given_up
	check_not_overwritten
	mov	LANE(SKIPPED_TICKS), %rax
	add	%rax, LANE(NOW_OWN)
	add	%rax, LANE(ESTIMATED_TICKS)
	jmp	.Lgmon_hook_finish_fentry_done

.Lmay_be_tail_call:
	mov	ENTRY_SLOT, %rax
	cmp	%rax, FRAME(-1, RETURN)
	je	1f
	end_jumped_call .Lentry_given_up, .Lentry_starts
1:	mov	FRAME(0, SLOT), %rax
	cmp	%rax, FRAME(-GMON_SENTINELS, SLOT)
	je	.Lentry_given_up
	sub	FRAME(-1, JUMP), %rdx
	cmp	$GMON_PROLOGUE_SIZE, %rdx
	jae	.Lentry_given_up
	read_clock .Lentry_given_up
	movq	$0, FRAME(-1, JUMP)
	jmp	.Lenters
	finish	gmon_hook_trace_entry

/* Jumped to by __return__. */
	begin	gmon_hook_trace_exit, 6
	save	rax, rcx, rdx, r11
.Lexit_starts:
	take_lane 40(%rsp), .Lexit_failed, .Lexit_given_up
	find_frames
	cmp	%rdx, FRAME(-1, SLOT)
	jne	.Lmay_have_been_left_out
	cmpq	$0, FRAME(-1, JUMP)
	jne	.Lexit_given_up
	read_clock .Lexit_given_up
	mov	32(%rsp), %rax
	cmpb	$RET, (%rax)
	jne	.Ljumps
	add	%rdx, LANE(WRITTEN_TICKS)
	shl	$4, %edx
	/* A chain of tail calls ends at once. */
1:	or	$GMON_EXIT_WORD, %edx
	decl	LANE(DEPTH)
	incq	LANE(EXIT_COUNT)
	put_word ONE_WORD_SHALLOWER
	xor	%edx, %edx
	sub	$GMON_FRAME_SIZE, %rcx
	mov	FRAME(0, SLOT), %rax
	cmp	%rax, FRAME(-1, SLOT)
	je	1b
	release_lane 32(%rsp), gmon_hook_finish_return, .Lexit_failed, .Lexit_given_up, r11, rdx, rcx, rax

.Lmay_have_been_left_out:
	cmp	%rdx, FRAME(-2, SLOT)
	jne	1f
	end_jumped_call .Lexit_given_up, .Lexit_starts
1:	check_floor .Lexit_given_up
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
3:	mov	%rax, FRAME(-1, JUMP)
	mov	LANE(USED), %eax
	mov	LANE(BLOCK), %rdx
	mov	%rax, GMON_BLOCK_JUMP_WORD_COUNT(%rdx)
	jmp	.Lgmon_hook_finish_return_done
	finish	gmon_hook_trace_exit
