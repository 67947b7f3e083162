/* SPDX-License-Identifier: MIT */
/* Tells a return address of i386 or x86-64 from other pointers, by the bytes before it. */
#include "unwind/rule.h"

enum { CALL = 0xe8, JUMP = 0xe9, SHORT_JUMP = 0xeb, INDIRECT = 0xff, CALL_EXTENSION = 2 };
enum { DIRECT_SIZE = 5, SHORT_JUMP_SIZE = 2, LONGEST_INDIRECT = 7 };

/* The most that gmon-run replaces with one jump: less than the jump's size, and then a call. */
enum { LONGEST_PATCH = DIRECT_SIZE - 1 + 15 };

/*
 * The size of an indirect call without its prefixes, or 0 if the code is no such call.  The third
 * byte is read only if it belongs to the instruction, and there is room for it.
 */
static unsigned indirect_call_size(const uint8_t *code, unsigned room)
{
	static const uint8_t displacement_sizes[] = { 0, 1, 4, 0 };
	unsigned mode = code[1] >> 6, base = code[1] & 7;
	bool has_index = mode != 3 && base == 4;

	if (code[0] != INDIRECT || (code[1] >> 3 & 7) != CALL_EXTENSION || room < 2u + has_index)
		return 0;
	if (has_index)
		base = code[2] & 7;
	return 2u + has_index + (!mode && base == 5 ? 4u : displacement_sizes[mode]);
}

/* The code is that at the address, and has as many bytes as a jump. */
static bool jumps_to_detour(const struct gmon_address_space *space, const uint8_t *code,
			    uintptr_t address)
{
	typedef int32_t unaligned __attribute__((aligned(1), may_alias));

	if (!code || *code != JUMP)
		return false;

	int32_t distance = *(const unaligned *)(code + 1);
	uintptr_t target = address + DIRECT_SIZE + (uintptr_t)distance;

	return gmon_detours_origin(space->detours, target) != target;
}

/*
 * A call that gmon-run has moved keeps its return address, and leaves a jump to a stub in its
 * place, or a short jump to such a jump.  The end points to the code at the return address.
 */
static bool follows_moved_call(const struct gmon_address_space *space, const uint8_t *end,
			       uintptr_t pointer)
{
	for (unsigned back = DIRECT_SIZE; back <= LONGEST_PATCH; back++)
		if (jumps_to_detour(space, end - back, pointer - back))
			return true;
	for (unsigned back = SHORT_JUMP_SIZE; back < DIRECT_SIZE; back++) {
		const uint8_t *jump = end - back;
		uintptr_t distance = (uintptr_t)(int8_t)jump[1];
		uintptr_t next = pointer - back + SHORT_JUMP_SIZE + distance;

		if (*jump == SHORT_JUMP &&
		    jumps_to_detour(space, gmon_memory_read(space->memory, next, DIRECT_SIZE),
				    next))
			return true;
	}
	return false;
}

/* Returns the end of that many bytes before the address, or NULL if they cannot be read. */
static const uint8_t *read_before(const struct gmon_memory *memory, uintptr_t address, size_t size)
{
	const uint8_t *start = gmon_memory_read(memory, address - size, size);

	return start ? start + size : NULL;
}

bool gmon_follows_call(const struct gmon_address_space *space, uintptr_t pointer)
{
	const uint8_t *end = read_before(space->memory, pointer, LONGEST_PATCH);
	bool has_room = end;

	/* The first function of a segment may have nothing before it. */
	if (!has_room)
		end = read_before(space->memory, pointer, DIRECT_SIZE);
	if (!end)
		return false;
	if (end[-DIRECT_SIZE] == CALL)
		return true;
	for (unsigned size = 2; size <= (has_room ? LONGEST_INDIRECT : DIRECT_SIZE); size++)
		if (indirect_call_size(end - size, size) == size)
			return true;
	return has_room && follows_moved_call(space, end, pointer);
}
