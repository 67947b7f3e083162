/* SPDX-License-Identifier: MIT */
#include "record/module_hooks.h"
#include "record/threads.h"
#include "unit.h"

TEST(collectors_keep_what_hooks_call_in_the_hook_path)
{
	unsigned checked = 0;

	GMON_FOR_EACH_COLLECTOR (row) {
		const uintptr_t functions[] = { (uintptr_t)(*row)->thread_start,
						(uintptr_t)(*row)->enter_runtime,
						(uintptr_t)(*row)->leave_runtime };

		for (size_t i = 0; i < sizeof(functions) / sizeof(*functions); i++) {
			ck_assert(!functions[i] || gmon_is_hook_path(functions[i]));
			checked += functions[i] != 0;
		}
	}
	ck_assert_uint_gt(checked, 0);
}

TEST(the_states_of_a_thread_are_aligned_and_apart)
{
	struct gmon_thread *thread = gmon_thread_self();
	uintptr_t end = (uintptr_t)(thread + 1);

	GMON_FOR_EACH_COLLECTOR (row) {
		uintptr_t start = (uintptr_t)gmon_thread_state(thread, (*row)->thread_room);

		ck_assert_uint_ge(start, end);
		ck_assert_uint_eq(start % _Alignof(max_align_t), 0);
		end = start + (*row)->thread_room->size;
	}
}
