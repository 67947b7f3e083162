/* SPDX-License-Identifier: MIT */
/* Tells a return address of i386 or x86-64 from other pointers, by the bytes before it. */
#include "common/detours.h"
#include "os/memory.h"
#include "unwind/rule.h"

enum { CALL = 0xe8, JUMP = 0xe9, SHORT_JUMP = 0xeb, INDIRECT = 0xff, CALL_EXTENSION = 2 };
enum { DIRECT_SIZE = 5, LONGEST_INDIRECT = 7 };

/* The most that gmon-run replaces with one jump: less than the jump's size, and then a call. */
enum { LONGEST_PATCH = DIRECT_SIZE - 1 + 15 };

/* Without its prefixes; 0 if it is no such call.  The third byte is read only if it is a part. */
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

static bool jumps_to_detour(const uint8_t *code)
{
	typedef int32_t unaligned __attribute__((aligned(1), may_alias));

	if (*code != JUMP)
		return false;

	uintptr_t target = (uintptr_t)code + DIRECT_SIZE +
			   (uintptr_t) * (const unaligned *)(code + 1);

	return gmon_detours_origin(target) != target;
}

/* A call that gmon-run has moved keeps its return address, and leaves a jump in its place. */
static bool follows_moved_call(const uint8_t *end)
{
	for (const uint8_t *at = end - LONGEST_PATCH; at <= end - DIRECT_SIZE; at++)
		if (jumps_to_detour(at))
			return true;
	for (const uint8_t *at = end - (DIRECT_SIZE - 1); at <= end - 2; at++) {
		const uint8_t *next = at + 2 + (int8_t)at[1];

		if (*at == SHORT_JUMP && gmon_all_readable((uintptr_t)next, DIRECT_SIZE) &&
		    jumps_to_detour(next))
			return true;
	}
	return false;
}

bool gmon_follows_call(uintptr_t pointer)
{
	const uint8_t *end = (const uint8_t *)pointer;

	if (!gmon_all_readable(pointer - DIRECT_SIZE, DIRECT_SIZE))
		return false;
	if (end[-DIRECT_SIZE] == CALL)
		return true;

	/* The first function of a segment may have nothing before it. */
	bool has_room = gmon_all_readable(pointer - LONGEST_PATCH, LONGEST_PATCH);

	for (unsigned size = 2; size <= (has_room ? LONGEST_INDIRECT : DIRECT_SIZE); size++)
		if (indirect_call_size(end - size, size) == size)
			return true;
	return has_room && follows_moved_call(end);
}
