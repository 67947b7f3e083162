/* SPDX-License-Identifier: MIT */
/*
 * The offsets of members, and the constants, that the tracer's assembly uses.  Each row defines
 * a symbol for the assembler, and offsets.c includes the same rows to check them against the C.
 */
#ifndef GMON_TRACE_X86_64_OFFSETS_H
#define GMON_TRACE_X86_64_OFFSETS_H

#include "trace/process/constants.h"

/* clang-format off */
#ifdef __ASSEMBLER__
#define OFFSET(name, type, member, offset) .L##name = offset
#define CONSTANT(name, expression, value) .L##name = value
#endif

OFFSET(HOLDER, gmon_thread_trace, queue.holder, 0)
OFFSET(QUEUED, gmon_thread_trace, queue.count, 8)
OFFSET(WORD_LIMIT, gmon_thread_trace, limits.assembly_words, 28)
OFFSET(DEPTH_LIMIT, gmon_thread_trace, limits.assembly_depth, 32)
OFFSET(LEFT_OUT_DEPTH, gmon_thread_trace, limits.left_out_depth, 36)
OFFSET(CALLS, gmon_thread_trace, calls.items, 40)
OFFSET(DEPTH, gmon_thread_trace, calls.depth, 48)
OFFSET(SEEN_OPEN_TICKS, gmon_thread_trace, calls.seen_open_ticks, 56)
OFFSET(NOW_TICKS, gmon_thread_trace, clock.now.ticks, 72)
OFFSET(NOW_OVERHEAD, gmon_thread_trace, clock.now.overhead_ticks, 80)
OFFSET(BRIEF_GAP_TICKS, gmon_thread_trace, clock.brief_gap_ticks, 104)
OFFSET(PAUSES, gmon_thread_trace, filter.pauses, 136)
OFFSET(BLOCK, gmon_thread_trace, buffer.block, 168)
OFFSET(FILL, gmon_thread_trace, buffer.fill.used, 176)
OFFSET(WRITTEN_TICKS, gmon_thread_trace, buffer.written.ticks, 184)
OFFSET(WRITTEN_OVERHEAD, gmon_thread_trace, buffer.written.overhead_ticks, 192)
OFFSET(EXIT_COUNT, gmon_thread_trace, buffer.exit_count, 208)
OFFSET(FILTERED_TICKS, gmon_thread_trace, skipped.filtered_ticks, 368)
OFFSET(CHARGED_TICKS, gmon_thread_trace, skipped.charged_ticks, 376)
OFFSET(LOWEST_KNOWN_SP, gmon_thread_trace, stacks.lowest_known_sp, 472)

CONSTANT(CALL_SIZE, sizeof(struct gmon_open_call), 64)
CONSTANT(CALL_SHIFT, __builtin_ctz(sizeof(struct gmon_open_call)), 6)
OFFSET(CALL_ENTRY_SP, gmon_open_call, entry_sp, 0)
OFFSET(CALL_RETURN, gmon_open_call, return_address, 8)
OFFSET(CALL_SITE, gmon_open_call, site, 16)
OFFSET(CALL_TICKS, gmon_open_call, entered.ticks, 24)
OFFSET(CALL_JUMP, gmon_open_call, jump_target, 48)

OFFSET(SITES_MASK, gmon_site_table, mask, 0)
OFFSET(SITES_SLOTS, gmon_site_table, slots, 8)
OFFSET(SITE_KEY, gmon_site, key, 0)
OFFSET(SITE_BRIEF_WORD, gmon_site, brief_word, 8)
OFFSET(SITE_IS_CHOSEN, gmon_site, is_chosen, 12)

CONSTANT(BLOCK_HEADER_SIZE, sizeof(struct gmon_block), 128)
OFFSET(BLOCK_WORD_COUNT, gmon_block, word_count, 64)
OFFSET(BLOCK_JUMP_WORD_COUNT, gmon_block, jump_word_count, 72)
CONSTANT(KIND_BITS, GMON_WORD_KIND_BITS, 4)
CONSTANT(EXIT_WORD, GMON_WORD_EXIT, 2)
CONSTANT(OVERHEAD_WORD, GMON_WORD_OWN, 10)
CONSTANT(GUESS_WORD, GMON_WORD_GUESS, 12)
CONSTANT(LARGEST_VALUE, GMON_LARGEST_VALUE, 0xfffffff)
/* clang-format on */

#endif
