/* SPDX-License-Identifier: MIT */
#include "table.h"

#include "store.h"

enum {
	FIRST_HOME_SLOTS = 128,
	GROWTH_FACTOR = 4,
	/* Probes run on into these rather than wrap.  The last stays empty. */
	OVERFLOW_SLOTS = 32,
	/* A collision costs the hook a mispredicted branch, so stay sparse... */
	SPARSE_SLOTS_PER_KEY = 8,
	/* ...until a table is so large that cache misses and memory matter more. */
	LARGEST_SPARSE_TABLE = 32 * 1024,
	DENSE_SLOTS_PER_KEY = 2,
};

_Static_assert(sizeof(struct gmon_table) == sizeof(struct gmon_arcs_chunk) &&
		       offsetof(struct gmon_table, thread) ==
			       offsetof(struct gmon_arcs_chunk, thread),
	       "a table is a chunk of arcs");

const struct gmon_empty_table gmon_empty_table;
GMON_THREAD_LOCAL const struct gmon_table *gmon_hook_table = &gmon_empty_table.table;

struct gmon_table *gmon_table_new(const struct gmon_table *full, uint64_t thread)
{
	size_t home_slots = full && full->slot_count ?
				    (size_t)(full->slot_count - OVERFLOW_SLOTS) * GROWTH_FACTOR :
				    FIRST_HOME_SLOTS;
	struct gmon_table table = {
		.mask = (home_slots - 1) * sizeof(struct gmon_slot) / GMON_HASH_SCALE,
		.slot_count = home_slots + OVERFLOW_SLOTS,
		.thread = thread,
	};

	return gmon_store_add(GMON_CHUNK_ARCS, &table, sizeof(table),
			      sizeof(table) + (size_t)table.slot_count * sizeof(struct gmon_slot));
}

GMON_HOOK_PATH static bool is_full(const struct gmon_table *table)
{
	uint64_t slots = table->slot_count - OVERFLOW_SLOTS;

	return table->used >=
	       slots / (slots <= LARGEST_SPARSE_TABLE ? SPARSE_SLOTS_PER_KEY : DENSE_SLOTS_PER_KEY);
}

/* A signal handler may want the same slot, so each step is atomic. */
GMON_HOOK_PATH bool gmon_table_add(struct gmon_table *table, uintptr_t caller, uintptr_t callee,
				   uint64_t base)
{
	struct gmon_slot *slots = (void *)(table + 1);

	for (size_t i = gmon_table_home(table, caller, callee); i + 1 < table->slot_count; i++) {
		struct gmon_slot *slot = &slots[i];
		uint64_t occupant = __atomic_load_n(&slot->address, __ATOMIC_RELAXED);

		if (!occupant && is_full(table))
			return false;
		if (!occupant &&
		    __atomic_compare_exchange_n(&slot->address, &occupant, callee, false,
						__ATOMIC_SEQ_CST, __ATOMIC_RELAXED)) {
			slot->base = base;
			__atomic_store_n(&slot->caller, caller, __ATOMIC_RELEASE);
			__atomic_fetch_add(&table->used, 1, __ATOMIC_RELAXED);
		} else if (occupant != callee || slot->caller != caller) {
			continue;
		}
		__atomic_fetch_add(&slot->count, 1, __ATOMIC_RELEASE);
		return true;
	}
	return false;
}
