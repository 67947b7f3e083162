/* SPDX-License-Identifier: MIT */
/*
 * Finds the caller where _mcount is an ordinary function.  GCC passes it, but older Clang
 * leaves the callee's first argument there: each value of that would take a slot, and a pointer
 * to code would be a false caller.  Clang always makes a frame record, so that comes first.
 */
#include "arch/hook_calls.h"
#include "os/memory.h"
#include "unwind/risc/decode.h"

/* From the saving of the return address to the hook, with room to save every argument. */
enum { LONGEST_PROLOGUE = 256, WORD = sizeof(uintptr_t) };

/* For the code after the saving of the return address, at that offset from the stack pointer. */
GMON_INLINE bool makes_record(uintptr_t at, uintptr_t callee, int32_t offset)
{
	bool has_frame = false;

	while (at < callee) {
		struct gmon_risc_instruction next = gmon_risc_decode((const void *)at);
		bool adds = next.kind == GMON_RISC_ADDS;

		at += next.size;
		if (next.kind == GMON_RISC_CALLS)
			return has_frame && at == callee && offset == GMON_LINK_IN_FRAME;
		if (next.kind == GMON_RISC_BRANCHES || next.kind == GMON_RISC_JUMPS)
			return false;
		if (has_frame)
			continue;
		if (next.kind == GMON_RISC_STOPS || (adds && next.first == GMON_DWARF_SP))
			return false;
		has_frame = adds && next.first == GMON_DWARF_FRAME && next.base == GMON_DWARF_SP;
		offset -= has_frame ? next.offset : next.advance;
	}
	return false;
}

GMON_INLINE bool has_record(uintptr_t callee)
{
	if (!gmon_all_readable(callee - LONGEST_PROLOGUE, LONGEST_PROLOGUE))
		return false;
	for (uintptr_t at = callee - 4; at >= callee - LONGEST_PROLOGUE; at -= GMON_CODE_UNIT) {
		struct gmon_risc_instruction next = gmon_risc_decode((const void *)at);
		int32_t offset = next.offset - next.advance +
				 (next.second == GMON_DWARF_LINK ? WORD : 0);

		if (next.kind == GMON_RISC_STORES && next.base == GMON_DWARF_SP &&
		    (next.first == GMON_DWARF_LINK || next.second == GMON_DWARF_LINK))
			return makes_record(at + next.size, callee, offset);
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
