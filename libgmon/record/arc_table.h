/* SPDX-License-Identifier: MIT */
/*
 * A thread's counts, keyed on caller and callee: an open-addressed table in the
 * record.  A full one is followed by a larger one and none ever moves, so a key
 * may have several slots.  Only one thread adds to it, with its signal handlers.
 */
#ifndef GMON_RECORD_ARC_TABLE_H
#define GMON_RECORD_ARC_TABLE_H

#include "arch/hook_layout.h"
#include "common/annotate.h"
#include "common/format/record.h"

/* How the runtime sees a struct gmon_arcs_chunk.  The slots follow. */
struct gmon_arc_table {
	uint64_t mask; /* see arch/hook_layout.h */
	uint64_t slot_count, used;
	uint64_t spare[2];
	uint64_t thread;
};

/* What the hooks search until a thread has a table: they always miss. */
extern const struct gmon_empty_table {
	struct gmon_arc_table table;
	struct gmon_slot slot;
} gmon_empty_table;

/* The table that the calling thread's hooks search; never NULL. */
extern GMON_THREAD_LOCAL const struct gmon_arc_table *gmon_hook_table;

/*
 * Needs the record lock.  Makes the table that follows a full one, or the thread's first if that is
 * NULL.  Returns NULL when memory runs out.
 */
struct gmon_arc_table *gmon_arc_table_new(const struct gmon_arc_table *full, uint64_t thread);

typedef void gmon_slot_visitor(struct gmon_slot *slot, void *argument);

/* Needs the record lock.  Visits the slots of all tables that are not empty. */
void gmon_arc_tables_visit(gmon_slot_visitor *visit, void *argument);

/* For the child of a fork. */
void gmon_arc_tables_forget(void);

/* Hook path.  Counts a call, in a new slot with this base if need be.  Fails when full. */
bool gmon_arc_table_add(struct gmon_arc_table *table, uintptr_t caller, uintptr_t callee,
			uint64_t base);

/* The index of the slot at which the search for a call starts. */
GMON_INLINE size_t gmon_arc_table_home(const struct gmon_arc_table *table, uintptr_t caller,
				       uintptr_t callee)
{
	return ((caller * GMON_HASH_FACTOR + callee) & (size_t)table->mask) * GMON_HASH_SCALE /
	       sizeof(struct gmon_slot);
}

/* Counts a call if it has a slot.  A table ends with an empty one, so probing needs no bound. */
GMON_INLINE bool gmon_arc_table_hit(const struct gmon_arc_table *table, uintptr_t caller,
				    uintptr_t callee)
{
	struct gmon_slot *slot = (struct gmon_slot *)(uintptr_t)(table + 1) +
				 gmon_arc_table_home(table, caller, callee);

	for (; slot->address; slot++)
		if (slot->address == callee && slot->caller == caller) {
			__atomic_fetch_add(&slot->count, 1, __ATOMIC_RELAXED);
			return true;
		}
	return false;
}

#endif
