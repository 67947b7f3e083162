/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Tells a function that was never called from one that was not counted.  A profile lists only
 * the calls that it saw, so a count of 0 needs proof: a hook in the function's code.  What
 * gmon-run patches is in no file, and gives none.
 */
#ifndef QUERY_HOOKS_H
#define QUERY_HOOKS_H

#include "query/costs.h"

struct counting {
	const struct symtab *symtab;
	bool is_on; /* some call was counted, and the program did not limit that to a range */
	bool *has_run; /* by symbol: it is on a stack, or in a counted call */
	struct counter hooks; /* a module, and the kind and target of a call in it */
};

/* The tally's symbol table must outlive it. */
void counting_init(struct counting *counting, const struct tally *tally);
void counting_fini(struct counting *counting);

/* Whether the module was built with hooks, and calls of those can be told in its code. */
bool counting_knows_hooks(const struct counting *counting, size_t module);

bool counting_has_hook(const struct counting *counting, const struct symbol *symbol);

/* Whether the function is known to have had no calls. */
bool counting_proves_unused(const struct counting *counting, uint32_t symbol);

#endif
