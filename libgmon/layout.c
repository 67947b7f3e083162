/* SPDX-License-Identifier: MIT */
#include "layout.h"

#include "gate.h"
#include "table.h"
#include "trace/hooks.h"
#include "trace/lane.h"

#define CHECK_OFFSET(type, member, offset)                                                         \
	_Static_assert(offsetof(struct type, member) == (size_t)(offset),                          \
		       "layout.h is wrong about " #member)

CHECK_OFFSET(gmon_gate, tls_offset, GMON_GATE_TLS_OFFSET);
CHECK_OFFSET(gmon_gate, miss, GMON_GATE_MISS);
CHECK_OFFSET(gmon_gate, hooks_start, GMON_GATE_HOOKS_START);
CHECK_OFFSET(gmon_gate, trace_entry, GMON_GATE_TRACE_ENTRY);
CHECK_OFFSET(gmon_gate, trace_exit, GMON_GATE_TRACE_EXIT);
CHECK_OFFSET(gmon_table, mask, GMON_TABLE_MASK);
CHECK_OFFSET(gmon_empty_table, slot, GMON_TABLE_SLOTS);
CHECK_OFFSET(gmon_slot, address, GMON_SLOT_ADDRESS);
CHECK_OFFSET(gmon_slot, caller, GMON_SLOT_CALLER);
CHECK_OFFSET(gmon_slot, count, GMON_SLOT_COUNT);
_Static_assert(sizeof(struct gmon_slot) == GMON_SLOT_SIZE, "slot size");

CHECK_OFFSET(gmon_lane, busy, GMON_LANE_BUSY);
CHECK_OFFSET(gmon_lane, frames, GMON_LANE_FRAMES);
CHECK_OFFSET(gmon_lane, depth, GMON_LANE_DEPTH);
CHECK_OFFSET(gmon_lane, fill.used, GMON_LANE_USED);
CHECK_OFFSET(gmon_lane, queued, GMON_LANE_QUEUED);
CHECK_OFFSET(gmon_lane, block, GMON_LANE_BLOCK);
CHECK_OFFSET(gmon_lane, now.ticks, GMON_LANE_NOW_TICKS);
CHECK_OFFSET(gmon_lane, now.own_ticks, GMON_LANE_NOW_OWN);
CHECK_OFFSET(gmon_lane, written.ticks, GMON_LANE_WRITTEN_TICKS);
CHECK_OFFSET(gmon_lane, written.own_ticks, GMON_LANE_WRITTEN_OWN);
CHECK_OFFSET(gmon_lane, brief_ticks, GMON_LANE_BRIEF_TICKS);
CHECK_OFFSET(gmon_lane, cycles_limit, GMON_LANE_CYCLES_LIMIT);
CHECK_OFFSET(gmon_lane, quick_depth, GMON_LANE_QUICK_DEPTH);
CHECK_OFFSET(gmon_lane, exit_count, GMON_LANE_EXIT_COUNT);
CHECK_OFFSET(gmon_lane, skipped_depth, GMON_LANE_SKIPPED_DEPTH);
CHECK_OFFSET(gmon_lane, skipped_ticks, GMON_LANE_SKIPPED_TICKS);
CHECK_OFFSET(gmon_lane, estimated_ticks, GMON_LANE_ESTIMATED_TICKS);
CHECK_OFFSET(gmon_lane, seen_open_ticks, GMON_LANE_SEEN_OPEN_TICKS);
CHECK_OFFSET(gmon_lane, is_paused, GMON_LANE_IS_PAUSED);
CHECK_OFFSET(gmon_frame, slot, GMON_FRAME_SLOT);
CHECK_OFFSET(gmon_frame, return_address, GMON_FRAME_RETURN);
CHECK_OFFSET(gmon_frame, site, GMON_FRAME_SITE);
CHECK_OFFSET(gmon_frame, entered.ticks, GMON_FRAME_TICKS);
CHECK_OFFSET(gmon_frame, jump_target, GMON_FRAME_JUMP);
CHECK_OFFSET(gmon_site_table, mask, GMON_SITES_MASK);
CHECK_OFFSET(gmon_site_table, slots, GMON_SITES_SLOTS);
CHECK_OFFSET(gmon_site, key, GMON_SITE_KEY);
CHECK_OFFSET(gmon_site, brief_word, GMON_SITE_BRIEF_WORD);
CHECK_OFFSET(gmon_site, is_chosen, GMON_SITE_IS_CHOSEN);
CHECK_OFFSET(gmon_block, word_count, GMON_BLOCK_WORD_COUNT);
CHECK_OFFSET(gmon_block, jump_word_count, GMON_BLOCK_JUMP_WORD_COUNT);
_Static_assert(sizeof(struct gmon_frame) == GMON_FRAME_SIZE, "frame size");
_Static_assert(sizeof(struct gmon_block) == GMON_BLOCK_HEADER, "block header size");
_Static_assert(GMON_WORD_EXIT == GMON_EXIT_WORD, "exit word");
_Static_assert(GMON_WORD_GUESS == GMON_GUESS_WORD, "guess word");
_Static_assert(GMON_WORD_OWN == GMON_OWN_WORD, "own word");
_Static_assert(GMON_LARGEST_VALUE == GMON_LARGEST_WORD_VALUE, "largest value");
_Static_assert(GMON_NOT_DONE == GMON_OUTCOME_NOT_DONE, "outcome");
_Static_assert(GMON_DONE_BUT_QUEUED == GMON_OUTCOME_QUEUED, "outcome");
