/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * A function that ends by jumping to another leaves no frame, so the second seems
 * to be called by the first one's caller.  The call instruction shows the first,
 * and the jumps in its code show the way from there.
 */
#ifndef SYMBOLS_CODE_TAIL_CALLS_H
#define SYMBOLS_CODE_TAIL_CALLS_H

#include "base/counter.h"
#include "symbols/code/branches.h"
#include "symbols/exports.h"

enum { LONGEST_ROUTE = 8 };

struct route {
	size_t length; /* 0 if the callee was called directly, or if that cannot be told */
	uint64_t sites[LONGEST_ROUTE]; /* each is just after a jump, as a return address would be */
	const char *chosen_name; /* of the function that the callee is a variant of, or NULL */
};

struct tail_calls {
	const struct symtab *symtab;
	struct exports exports;
	struct branches branches;
	struct counter function_index, route_index;
	struct counter targets; /* by return address, the function that the call names, plus 1 */
	ARRAY(struct jump) jumps;
	ARRAY(struct route) routes;
};

void tail_calls_init(struct tail_calls *calls, const struct symtab *symtab);
void tail_calls_fini(struct tail_calls *calls);

/* The way from the call at the return address to the callee.  It is valid until the next call. */
const struct route *tail_calls_route(struct tail_calls *calls, uint64_t return_address,
				     uint32_t callee);

#endif
