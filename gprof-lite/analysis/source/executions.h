/* SPDX-License-Identifier: GPL-3.0-or-later */
/* How often functions and basic blocks ran, by their place in the source. */
#ifndef ANALYSIS_SOURCE_EXECUTIONS_H
#define ANALYSIS_SOURCE_EXECUTIONS_H

#include "query/costs.h"

struct execution {
	struct location location;
	const struct symbol *symbol;
	const struct module *module;
	uint64_t address, count;
	bool is_block;
};

struct executions {
	struct execution *items;
	size_t length, capacity;
};

/*
 * Lists each function and block that the topic keeps, by address, whether or
 * not it ran, but no function that may have run uncounted.  The costs are by line.
 */
void executions_init(struct executions *executions, const struct costs *costs, enum topic topic,
		     bool with_recursion);
void executions_fini(struct executions *executions);

/* Keeps those that ran, at most top if that is not 0, and sorts by position. */
void executions_order(struct executions *executions, bool with_unused, size_t top);

#endif
