/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Recognises call instructions by the address that they return to. */
#ifndef SYMBOLS_CODE_CALLS_H
#define SYMBOLS_CODE_CALLS_H

#include "symbols/object.h"

enum call_kind { CALL_NONE, CALL_INDIRECT, CALL_DIRECT };

struct call_instruction {
	enum call_kind kind;
	uint64_t target; /* of an indirect call, what tells its pointer from others, or 0 */
};

/* Whether call_ending_at can see any call at the address. */
bool calls_are_known(const struct object *object, uint64_t address);

/* Code is read backwards, so on x86 part of another instruction may pass. */
struct call_instruction call_ending_at(const struct object *object, uint64_t address);

/*
 * The same for each of count addresses from this one on, but faster.  Bit i of
 * the result is set if there is a call at address + i; only then is calls[i]
 * set.
 */
uint32_t calls_ending_from(const struct object *object, uint64_t address, unsigned count,
			   struct call_instruction *calls);

#endif
