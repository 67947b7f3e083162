/* SPDX-License-Identifier: MIT */
#include "table.h"

#include <stdatomic.h>

#include "annotate.h"
#include "chunk.h"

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

const struct gmon_empty_table gmon_empty_table;

GMON_HOOK_PATH static struct gmon_slot *table_slots(struct gmon_table *table)
{
	return (void *)((char *)table + GMON_TABLE_SLOTS);
}

GMON_HOOK_PATH static size_t table_home_slots(const struct gmon_table *table)
{
	return table->slot_count - OVERFLOW_SLOTS;
}

GMON_HOOK_PATH static bool table_is_full(const struct gmon_table *table)
{
	size_t slots = table_home_slots(table);

	return table->used >=
	       slots / (slots <= LARGEST_SPARSE_TABLE ? SPARSE_SLOTS_PER_KEY : DENSE_SLOTS_PER_KEY);
}

/* The key's slot, claimed if need be, or NULL when there is no room. */
GMON_HOOK_PATH static struct gmon_slot *table_find(struct gmon_table *table, uintptr_t caller,
						   uintptr_t address)
{
	size_t hash = caller * GMON_HASH_FACTOR + address;
	struct gmon_slot *slots = table_slots(table);

	for (size_t i = (hash & table->mask) * GMON_HASH_SCALE / sizeof(*slots);
	     i < table->slot_count - 1; i++) {
		struct gmon_slot *slot = &slots[i];
		uint64_t occupant = slot->address;

		if (occupant == address && slot->caller == caller)
			return slot;
		if (occupant)
			continue;
		if (table_is_full(table))
			return NULL;
		/* A signal handler may want the same slot. */
		if (atomic_compare_exchange_strong(&slot->address, &occupant, address)) {
			slot->caller = caller;
			table->used++;
			return slot;
		}
	}
	return NULL;
}

GMON_HOOK_PATH static bool tally_grow(struct gmon_tally *tally, struct gmon_table *full)
{
	size_t home_slots = full ? table_home_slots(full) * GROWTH_FACTOR : FIRST_HOME_SLOTS;
	size_t slot_count = home_slots + OVERFLOW_SLOTS;
	struct gmon_table *table =
		gmon_chunk_new(GMON_TABLE_SLOTS + slot_count * sizeof(struct gmon_slot));

	if (!table)
		return false;
	table->mask = (home_slots - 1) * sizeof(struct gmon_slot) / GMON_HASH_SCALE;
	table->slot_count = slot_count;
	table->older = full;
	/* If a signal handler got there first, its table serves as well. */
	atomic_compare_exchange_strong(&tally->newest, &full, table);
	return true;
}

GMON_HOOK_PATH bool gmon_tally_add(struct gmon_tally *tally, uintptr_t caller, uintptr_t address,
				   uint64_t count)
{
	for (;;) {
		struct gmon_table *table = tally->newest;
		struct gmon_slot *slot = table ? table_find(table, caller, address) : NULL;

		if (slot) {
			slot->count += count;
			return true;
		}
		if (!tally_grow(tally, table))
			return false;
	}
}

void gmon_tally_drain(struct gmon_tally *tally, gmon_tally_visitor *visit)
{
	for (struct gmon_table *table = tally->newest; table; table = table->older) {
		struct gmon_slot *slots = table_slots(table);

		for (size_t i = 0; i < table->slot_count; i++) {
			struct gmon_slot *slot = &slots[i];
			uint64_t count = slot->count;

			if (count == slot->drained)
				continue;
			visit(slot->caller, slot->address, count - slot->drained);
			slot->drained = count;
		}
	}
}
