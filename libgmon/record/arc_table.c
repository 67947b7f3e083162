/* SPDX-License-Identifier: MIT */
#include "record/arc_table.h"

#include "record/chunks.h"

enum {
	/* A home slot is one at which a search can start. */
	FIRST_HOME_SLOTS = 128,
	GROWTH_FACTOR = 4,
	/* Searches run on into these further slots rather than wrap.  The last stays empty. */
	OVERFLOW_SLOTS = 32,
	/*
	 * A collision costs the hook a mispredicted branch, so tables stay sparse until they are so
	 * large that cache misses matter more.
	 */
	SPARSE_SLOTS_PER_KEY = 8,
	LARGEST_SPARSE_TABLE = 32 * 1024,
	DENSE_SLOTS_PER_KEY = 2,
	/* Once all threads' large tables take the budget, those are filled to three quarters. */
	SMALLEST_LARGE_TABLE = 8 * 1024,
	BUDGET_BYTES = 32 << 20,
};

_Static_assert(sizeof(struct gmon_arc_table) == sizeof(struct gmon_arcs_chunk) &&
		       offsetof(struct gmon_arc_table, thread) ==
			       offsetof(struct gmon_arcs_chunk, thread),
	       "a table is a chunk of arcs");

const struct gmon_empty_table gmon_empty_table;
GMON_THREAD_LOCAL const struct gmon_arc_table *gmon_hook_table = &gmon_empty_table.table;

static _Atomic size_t large_tables_bytes;

GMON_INLINE bool must_save_memory(uint64_t home_slots)
{
	return home_slots >= SMALLEST_LARGE_TABLE && large_tables_bytes >= BUDGET_BYTES;
}

static size_t home_slots_after(const struct gmon_arc_table *full)
{
	if (!full || !full->slot_count)
		return FIRST_HOME_SLOTS;

	size_t slots = (size_t)full->slot_count - OVERFLOW_SLOTS;

	return slots *
	       (slots >= LARGEST_SPARSE_TABLE && must_save_memory(slots) ? 2 : GROWTH_FACTOR);
}

struct gmon_arc_table *gmon_arc_table_new(const struct gmon_arc_table *full, uint64_t thread)
{
	size_t home_slots = home_slots_after(full);
	struct gmon_arc_table table = {
		.mask = (home_slots - 1) * sizeof(struct gmon_slot) / GMON_HASH_SCALE,
		.slot_count = home_slots + OVERFLOW_SLOTS,
		.thread = thread,
	};
	size_t size = sizeof(table) + (size_t)table.slot_count * sizeof(struct gmon_slot);
	struct gmon_arc_table *added = gmon_chunks_add(GMON_CHUNK_ARCS, &table, sizeof(table),
						       size);

	if (added && home_slots > SMALLEST_LARGE_TABLE)
		large_tables_bytes += size;
	return added;
}

void gmon_arc_tables_forget(void)
{
	large_tables_bytes = 0;
}

GMON_HOOK_PATH static bool is_full(const struct gmon_arc_table *table)
{
	uint64_t slots = table->slot_count - OVERFLOW_SLOTS;

	if (must_save_memory(slots))
		return table->used >= slots - slots / 4;
	return table->used >=
	       slots / (slots <= LARGEST_SPARSE_TABLE ? SPARSE_SLOTS_PER_KEY : DENSE_SLOTS_PER_KEY);
}

/* A signal handler may want the same slot, so each step is atomic. */
GMON_HOOK_PATH bool gmon_arc_table_add(struct gmon_arc_table *table, uintptr_t caller,
				       uintptr_t callee, uint64_t base)
{
	struct gmon_slot *slots = (void *)(table + 1);

	for (size_t i = gmon_arc_table_home(table, caller, callee); i + 1 < table->slot_count;
	     i++) {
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

struct visit {
	gmon_slot_visitor *function;
	void *argument;
};

static void visit_table(void *content, size_t size, void *argument)
{
	const struct visit *visit = argument;
	struct gmon_slot *slots = (void *)((struct gmon_arcs_chunk *)content + 1);

	for (size_t i = 0; i < (size - sizeof(struct gmon_arcs_chunk)) / sizeof(*slots); i++)
		if (slots[i].address)
			visit->function(&slots[i], visit->argument);
}

void gmon_arc_tables_visit(gmon_slot_visitor *visit, void *argument)
{
	gmon_chunks_visit(GMON_CHUNK_ARCS, visit_table, &(struct visit){ visit, argument });
}
