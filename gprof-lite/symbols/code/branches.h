/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Finds the calls and jumps in x86 code.  Instructions vary in length, so only
 * decoding from the start of a function tells an opcode from an operand.
 */
#ifndef SYMBOLS_CODE_BRANCHES_H
#define SYMBOLS_CODE_BRANCHES_H

#include "symbols/symtab.h"

struct branch {
	uint64_t end; /* the address after it */
	uint64_t target; /* of a direct jump; 0 for a call */
};

/* The calls and jumps of the span that was decoded last.  All zero is ready for use. */
struct branches {
	struct branch *items;
	size_t length, capacity;
	size_t decoder;
	struct cs_insn *instruction;
};

/* Decodes a span of x86 code.  Fails for other CPUs, and where Capstone is missing. */
bool branches_find(struct branches *branches, const struct symtab *symtab, const struct span *span);
void branches_fini(struct branches *branches);

#endif
