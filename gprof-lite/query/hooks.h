/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Tells a function that was never called from one that was not counted.  A profile lists only
 * the calls that it saw, so a count of 0 needs proof: a hook in the function's code.  What
 * gmon-run patches is in no file, and gives none.
 */
#ifndef QUERY_HOOKS_H
#define QUERY_HOOKS_H

#include "query/costs.h"

struct hooks {
	const struct symtab *symtab;
	bool is_on; /* some call was counted, and the program did not limit that to a range */
	bool *has_run; /* by symbol: it is on a stack, or in a counted call */
	struct counter calls; /* a module, and the kind and target of a call in it */
};

/* The symbol table must outlive the result. */
void hooks_init(struct hooks *hooks, const struct costs *costs);
void hooks_fini(struct hooks *hooks);

/* Whether the module was built with hooks, and calls of those can be told in its code. */
bool hooks_are_known(const struct hooks *hooks, size_t module);

bool hooks_found_in(const struct hooks *hooks, const struct symbol *symbol);

/* Whether the function is known to have had no calls. */
bool hooks_prove_unused(const struct hooks *hooks, uint32_t symbol);

#endif
