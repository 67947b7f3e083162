/* SPDX-License-Identifier: MIT */
#include "count/arcs.h"

#include "record/arc_table.h"
#include "record/chunks.h"
#include "record/selection.h"
#include "write/final_record.h"

/*
 * A slot stands for its count less its base.  That of a function that is not selected is frozen:
 * its base then holds the calls so far, and its count goes on rising unseen.
 */
static void apply_selection(struct gmon_slot *slot, void *unused)
{
	bool is_frozen = slot->base & GMON_SLOT_FROZEN;
	uint64_t calls = gmon_slot_calls(slot);

	(void)unused;
	if (!(slot->address & GMON_PINNED) &&
	    gmon_is_selected((uintptr_t)slot->address) == is_frozen)
		slot->base = is_frozen ? slot->count - calls : calls | GMON_SLOT_FROZEN;
}

void gmon_arcs_follow_selection(void)
{
	static struct gmon_range followed = { 0, UINTPTR_MAX };
	struct gmon_range range = gmon_selection();

	if (range.low == followed.low && range.high == followed.high)
		return;
	followed = range;
	gmon_arc_tables_visit(apply_selection, NULL);
}

static void drop(struct gmon_slot *slot, void *unused)
{
	(void)unused;
	slot->base = slot->base & GMON_SLOT_FROZEN ? GMON_SLOT_FROZEN : slot->count;
}

void gmon_arcs_drop(void)
{
	gmon_arc_tables_visit(drop, NULL);
}

struct move {
	uint64_t from, to, size;
};

/* Each address of a slot follows a call, and so may be the module's end but not its start. */
static void move_slot(struct gmon_slot *slot, void *argument)
{
	const struct move *move = argument;

	if (slot->caller - move->from - 1 < move->size)
		slot->caller += move->to - move->from;
	if (slot->address - move->from - 1 < move->size) {
		slot->address += move->to - move->from;
		apply_selection(slot, NULL);
	}
}

void gmon_arcs_pin(uint64_t module, struct gmon_range range)
{
	gmon_arc_tables_visit(move_slot, &(struct move){ range.low, gmon_pin(module, 0),
							 range.high - range.low });
}

void gmon_arcs_unpin(uint64_t module, struct gmon_range range)
{
	gmon_arc_tables_visit(move_slot, &(struct move){ gmon_pin(module, 0), range.low,
							 range.high - range.low });
}

/* A table becomes any number of chunks without empty slots. */
static void write_table(void *content, size_t size, void *unused)
{
	enum { SLOTS_IN_CHUNK = 480 };
	static struct {
		struct gmon_arcs_chunk start;
		struct gmon_slot slots[SLOTS_IN_CHUNK];
	} chunk;
	const struct gmon_arcs_chunk *table = content;
	const struct gmon_slot *slots = (const void *)(table + 1);
	size_t count = (size - sizeof(*table)) / sizeof(*slots), used = 0;

	_Static_assert(sizeof(chunk) <= GMON_LARGEST_FINAL_CHUNK, "the chunk must fit");
	(void)unused;
	chunk.start = (struct gmon_arcs_chunk){ .thread = table->thread };
	for (size_t i = 0; i < count; i++) {
		uint64_t calls = gmon_slot_calls(&slots[i]);

		if (calls)
			chunk.slots[used++] = (struct gmon_slot){ slots[i].address, slots[i].caller,
								  calls, 0 };
		if (used == SLOTS_IN_CHUNK || (used && i + 1 == count)) {
			gmon_final_record_add(GMON_CHUNK_ARCS, &chunk,
					      sizeof(*table) + used * sizeof(*slots));
			used = 0;
		}
	}
}

void gmon_arcs_write(void)
{
	gmon_chunks_visit(GMON_CHUNK_ARCS, write_table, NULL);
}
