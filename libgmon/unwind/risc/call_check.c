/* SPDX-License-Identifier: MIT */
/*
 * Finds the caller where _mcount is an ordinary function.  GCC passes it, but older Clang
 * leaves the callee's first argument there: each value of that would take a slot, and a pointer
 * to code would be a false caller.  Clang always makes a frame record, so that comes first.
 */
#include "count/count.h"
#include "os/memory.h"
#include "unwind/risc/instruction.h"

/* From the saving of the return address to the hook, with room to save every argument. */
enum { LONGEST_PROLOGUE = 256, WORD = sizeof(uintptr_t) };

GMON_HIDDEN void gmon_count_passed(uintptr_t caller, uintptr_t callee, uintptr_t frame);

/* For the code after the saving of the return address, at that offset from the stack pointer. */
GMON_INLINE bool makes_record(uintptr_t at, uintptr_t callee, int32_t offset)
{
	bool has_frame = false;

	while (at < callee) {
		struct gmon_step step = gmon_step_at(at);
		bool adds = step.kind == GMON_STEP_ADDS;

		at += step.size;
		if (step.kind == GMON_STEP_CALLS)
			return has_frame && at == callee && offset == GMON_LINK_IN_FRAME;
		if (step.kind == GMON_STEP_BRANCHES || step.kind == GMON_STEP_JUMPS)
			return false;
		if (has_frame)
			continue;
		if (step.kind == GMON_STEP_STOPS || (adds && step.first == GMON_DWARF_SP))
			return false;
		has_frame = adds && step.first == GMON_DWARF_FRAME && step.base == GMON_DWARF_SP;
		offset -= has_frame ? step.offset : step.advance;
	}
	return false;
}

GMON_INLINE bool has_record(uintptr_t callee)
{
	if (!gmon_all_readable(callee - LONGEST_PROLOGUE, LONGEST_PROLOGUE))
		return false;
	for (uintptr_t at = callee - 4; at >= callee - LONGEST_PROLOGUE; at -= GMON_CODE_UNIT) {
		struct gmon_step step = gmon_step_at(at);
		int32_t offset = step.offset - step.advance +
				 (step.second == GMON_DWARF_LINK ? WORD : 0);

		if (step.kind == GMON_STEP_STORES && step.base == GMON_DWARF_SP &&
		    (step.first == GMON_DWARF_LINK || step.second == GMON_DWARF_LINK))
			return makes_record(at + step.size, callee, offset);
	}
	return false;
}

GMON_HOOK_PATH void gmon_count_passed(uintptr_t caller, uintptr_t callee, uintptr_t frame)
{
	uintptr_t slot = frame + (uintptr_t)GMON_LINK_IN_FRAME;

	if (gmon_count_hit(caller, callee))
		return;
	if (has_record(callee) && gmon_is_readable(slot))
		caller = gmon_code_address(*(const uintptr_t *)slot);
	gmon_count_call(caller, callee);
}
