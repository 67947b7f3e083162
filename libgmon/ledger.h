/* SPDX-License-Identifier: MIT */
/* Counts gathered from all threads, as a list that can be put in order. */
#ifndef GMON_LEDGER_H
#define GMON_LEDGER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct gmon_entry {
	uintptr_t caller, address;
	uint64_t count;
};

/* All zero is an empty ledger.  It owns its entries. */
struct gmon_ledger {
	struct gmon_entry *entries;
	size_t length, capacity;
	bool out_of_memory; /* so not worth sorting again for each entry */
};

/* Fails only when memory runs out. */
bool gmon_ledger_add(struct gmon_ledger *ledger, struct gmon_entry entry);

/* Sorts by caller and address, and leaves one entry for each such pair. */
void gmon_ledger_settle(struct gmon_ledger *ledger);

void gmon_ledger_clear(struct gmon_ledger *ledger);

#endif
