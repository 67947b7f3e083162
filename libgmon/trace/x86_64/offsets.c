/* SPDX-License-Identifier: MIT */
#include "trace/x86_64/offsets.h"

#include "trace/hooks.h"
#include "trace/thread/thread_trace.h"

GMON_CHECK_OFFSET(gmon_lane, busy, GMON_LANE_BUSY);
GMON_CHECK_OFFSET(gmon_lane, frames, GMON_LANE_FRAMES);
GMON_CHECK_OFFSET(gmon_lane, depth, GMON_LANE_DEPTH);
GMON_CHECK_OFFSET(gmon_lane, fill.used, GMON_LANE_USED);
GMON_CHECK_OFFSET(gmon_lane, queued, GMON_LANE_QUEUED);
GMON_CHECK_OFFSET(gmon_lane, block, GMON_LANE_BLOCK);
GMON_CHECK_OFFSET(gmon_lane, now.ticks, GMON_LANE_NOW_TICKS);
GMON_CHECK_OFFSET(gmon_lane, now.own_ticks, GMON_LANE_NOW_OWN);
GMON_CHECK_OFFSET(gmon_lane, written.ticks, GMON_LANE_WRITTEN_TICKS);
GMON_CHECK_OFFSET(gmon_lane, written.own_ticks, GMON_LANE_WRITTEN_OWN);
GMON_CHECK_OFFSET(gmon_lane, brief_ticks, GMON_LANE_BRIEF_TICKS);
GMON_CHECK_OFFSET(gmon_lane, cycles_limit, GMON_LANE_CYCLES_LIMIT);
GMON_CHECK_OFFSET(gmon_lane, quick_depth, GMON_LANE_QUICK_DEPTH);
GMON_CHECK_OFFSET(gmon_lane, exit_count, GMON_LANE_EXIT_COUNT);
GMON_CHECK_OFFSET(gmon_lane, skipped_depth, GMON_LANE_SKIPPED_DEPTH);
GMON_CHECK_OFFSET(gmon_lane, skipped_ticks, GMON_LANE_SKIPPED_TICKS);
GMON_CHECK_OFFSET(gmon_lane, estimated_ticks, GMON_LANE_ESTIMATED_TICKS);
GMON_CHECK_OFFSET(gmon_lane, seen_open_ticks, GMON_LANE_SEEN_OPEN_TICKS);
GMON_CHECK_OFFSET(gmon_lane, floor, GMON_LANE_FLOOR);
GMON_CHECK_OFFSET(gmon_lane, is_paused, GMON_LANE_IS_PAUSED);
GMON_CHECK_OFFSET(gmon_frame, slot, GMON_FRAME_SLOT);
GMON_CHECK_OFFSET(gmon_frame, return_address, GMON_FRAME_RETURN);
GMON_CHECK_OFFSET(gmon_frame, site, GMON_FRAME_SITE);
GMON_CHECK_OFFSET(gmon_frame, entered.ticks, GMON_FRAME_TICKS);
GMON_CHECK_OFFSET(gmon_frame, jump_target, GMON_FRAME_JUMP);
GMON_CHECK_OFFSET(gmon_site_table, mask, GMON_SITES_MASK);
GMON_CHECK_OFFSET(gmon_site_table, slots, GMON_SITES_SLOTS);
GMON_CHECK_OFFSET(gmon_site, key, GMON_SITE_KEY);
GMON_CHECK_OFFSET(gmon_site, brief_word, GMON_SITE_BRIEF_WORD);
GMON_CHECK_OFFSET(gmon_site, is_chosen, GMON_SITE_IS_CHOSEN);
GMON_CHECK_OFFSET(gmon_block, word_count, GMON_BLOCK_WORD_COUNT);
GMON_CHECK_OFFSET(gmon_block, jump_word_count, GMON_BLOCK_JUMP_WORD_COUNT);
_Static_assert(sizeof(struct gmon_frame) == GMON_FRAME_SIZE, "frame size");
_Static_assert(sizeof(struct gmon_block) == GMON_BLOCK_HEADER, "block header size");
_Static_assert(GMON_WORD_EXIT == GMON_EXIT_WORD, "exit word");
_Static_assert(GMON_WORD_GUESS == GMON_GUESS_WORD, "guess word");
_Static_assert(GMON_WORD_OWN == GMON_OWN_WORD, "own word");
_Static_assert(GMON_LARGEST_VALUE == GMON_LARGEST_WORD_VALUE, "largest value");
_Static_assert(GMON_NOT_DONE == GMON_OUTCOME_NOT_DONE, "outcome");
_Static_assert(GMON_DONE_BUT_QUEUED == GMON_OUTCOME_QUEUED, "outcome");
