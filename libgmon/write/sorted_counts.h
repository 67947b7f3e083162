/* SPDX-License-Identifier: MIT */
/* Counts gathered from all threads, as a list that can be put in order. */
#ifndef GMON_WRITE_SORTED_COUNTS_H
#define GMON_WRITE_SORTED_COUNTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct gmon_address_count {
	uintptr_t caller, address;
	uint64_t count;
};

/* All zero is an empty counts.  It owns its entries. */
struct gmon_sorted_counts {
	struct gmon_address_count *entries;
	size_t length, capacity;
	bool out_of_memory; /* so not worth sorting again for each entry */
};

/* Fails only when memory runs out. */
bool gmon_sorted_counts_add(struct gmon_sorted_counts *counts, struct gmon_address_count entry);

/* Sorts by caller and address, and leaves one entry for each such pair. */
void gmon_sorted_counts_sort(struct gmon_sorted_counts *counts);

void gmon_sorted_counts_clear(struct gmon_sorted_counts *counts);

#endif
