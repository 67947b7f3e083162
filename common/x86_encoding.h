/* SPDX-License-Identifier: MIT */
/*
 * Finds the parts of an x86-64 instruction, and so its length, without knowing what it does.
 * It needs nothing from libc, since the unwinder uses it in a signal handler.
 */
#ifndef GMON_X86_ENCODING_H
#define GMON_X86_ENCODING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LONGEST_INSTRUCTION = 15 };
enum { REX_B = 1, REX_X = 2, REX_R = 4, REX_W = 8 };

/* The first four have the numbers that VEX and EVEX give them. */
enum opcode_map { MAP_ONE_BYTE, MAP_0F, MAP_0F38, MAP_0F3A };

/* Members that end in _at are offsets in the instruction, or 0 for a part that it lacks. */
struct encoding {
	uint8_t size;
	uint8_t map, opcode;
	uint8_t rex; /* the prefix, or those four of its bits that a vector prefix has */
	uint8_t vector_operand; /* the further register that a vector prefix names */
	uint8_t evex_at, modrm_at;
	uint8_t displacement_at; /* only for a displacement of 32 bits */
	uint8_t distance_size; /* of a direct branch, whose last bytes are its distance; or 0 */
	bool is_vector; /* it has a VEX, EVEX or XOP prefix */
	bool is_relative; /* its memory operand is relative to the next instruction */
	bool has_short_operands, has_short_addresses; /* the prefixes 66 and 67 */
	bool has_repne, has_rep; /* f2 and f3, or the same in a vector prefix */
	bool has_segment; /* %fs or %gs */
};

/*
 * Fails if the bytes end too soon, are no instruction, or have a length that depends on the
 * CPU.  It may take for an instruction what has only the shape of one.
 */
bool gmon_encoding_read(struct encoding *encoding, const uint8_t *bytes, size_t room);

#endif
