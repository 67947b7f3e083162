/* SPDX-License-Identifier: MIT */
/* Calls each function of patch_shapes.S 100 times, or twice that, and checks its result. */
#include "../work.h"

typedef int shape(int);

shape tiny_with_padding, with_landing_pad, reads_by_rip, branches_at_once, calls_at_once,
	calls_through_pointer, jumps_away_if, loops_near_start, loops_at_start, has_data,
	starts_with_jrcxz, too_short, jumped_into, case_near_start, takes_second_way, keeps_state,
	returns_after_call, far_from_padding, adds_to_label, has_wide_table, has_start_in_table,
	points_into_table, switches_when_cold, loops_when_cold, loops_to_no_op, holds_constants,
	precedes_constants, reads_constants, follows_pointer;

int main(void)
{
	enum { ARITHMETIC_FLAGS = 0x8d5 };

	REPEAT (100) {
		EXPECT(tiny_with_padding(5) == 5 && reads_by_rip(0) == 1);
		EXPECT(branches_at_once(1) == 10 && branches_at_once(-1) == 20);
		EXPECT(calls_at_once(0) == 0 && calls_through_pointer(0) == 0);
		EXPECT(jumps_away_if(1) == 2 && jumps_away_if(-1) == -9);
		EXPECT(loops_near_start(4) == 10 && loops_at_start(4) == 0);
		EXPECT(has_data(0) == 3 && starts_with_jrcxz(0) == 4 && too_short(6) == 6);
		EXPECT(jumped_into(1) == 3 && takes_second_way(1) == 2 && case_near_start(5) == 5);
		EXPECT(returns_after_call(0) && far_from_padding(7) == 7);
		EXPECT(adds_to_label(5) == 5);
		EXPECT(has_wide_table(5) == 5);
		EXPECT(has_start_in_table(5) == 0);
		EXPECT(points_into_table(5) == 5);
		EXPECT(switches_when_cold(5) == 5);
		EXPECT(loops_when_cold(5) == 0 && loops_to_no_op(5) == 0);
		EXPECT(holds_constants(0) == (int)0xc3909090);
		EXPECT(precedes_constants(8) == 8 && reads_constants(0) == (int)0xcccccccc);
		EXPECT(follows_pointer(1) == 2);
		EXPECT(keeps_state((int)(round_ * 0x9e3779b9 >> 8) & ARITHMETIC_FLAGS) == 0);
	}
	return 0;
}
