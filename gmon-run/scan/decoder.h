/* SPDX-License-Identifier: MIT */
/*
 * Decodes one instruction.  Its length and its distances come from x86_encoding.h,
 * and its meaning from Capstone.  It can be moved only if the two agree.
 */
#ifndef GMON_RUN_SCAN_DECODER_H
#define GMON_RUN_SCAN_DECODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum instruction_kind {
	PLAIN,
	FILLER, /* a no-op */
	LANDING, /* endbr64 */
	CALL,
	CALL_INDIRECT,
	JUMP_IF,
	FIXED, /* it cannot be moved */
	/* Execution never goes on to the next after these. */
	JUMP,
	JUMP_INDIRECT,
	RETURN,
	TRAP,
};

enum target_use { NO_TARGET, BRANCHES_THERE, TAKES_ADDRESS, ACCESSES_MEMORY };

enum { MOST_NUMBERS = 4 };

struct decoded {
	uint8_t size;
	enum instruction_kind kind;
	enum target_use use;
	uint64_t target; /* of a direct branch, or of an operand that is relative to %rip */
	uint8_t operand_at; /* where that operand's displacement is, or 0 */
	uint8_t access_size; /* there, in bytes; too high if it is not known */
	struct {
		int64_t items[MOST_NUMBERS];
		size_t length;
	} numbers; /* its other displacements and immediates, which may be absolute addresses */
};

struct decoder {
	size_t capstone;
	struct cs_insn *meaning;
};

/* Fails if Capstone was built without x86. */
bool decoder_init(struct decoder *decoder);
void decoder_fini(struct decoder *decoder);

/* Fails if the length is in doubt, or if it may be a branch of which nothing more is known. */
bool decoder_read(struct decoder *decoder, struct decoded *decoded, const uint8_t *bytes,
		  size_t room, uint64_t address);

#endif
