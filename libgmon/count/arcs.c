/* SPDX-License-Identifier: MIT */
#include "count/arcs.h"

#include "common/annotate.h"
#include "record/chunks.h"

static _Atomic uintptr_t selected_low, selected_high = UINTPTR_MAX;

GMON_HOOK_PATH bool gmon_is_selected(uintptr_t address)
{
	return address >= selected_low && address < selected_high;
}

struct gmon_range gmon_selection(void)
{
	return (struct gmon_range){ selected_low, selected_high };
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

void gmon_arcs_visit(gmon_slot_visitor *visit, void *argument)
{
	gmon_chunks_visit(GMON_CHUNK_ARCS, visit_table, &(struct visit){ visit, argument });
}

static void apply_selection(struct gmon_slot *slot, void *unused)
{
	bool is_frozen = slot->base & GMON_SLOT_FROZEN;
	uint64_t calls = gmon_slot_calls(slot);

	(void)unused;
	if (!(slot->address & GMON_PINNED) &&
	    gmon_is_selected((uintptr_t)slot->address) == is_frozen)
		slot->base = is_frozen ? slot->count - calls : calls | GMON_SLOT_FROZEN;
}

void gmon_arcs_select(struct gmon_range range)
{
	if (range.low == selected_low && range.high == selected_high)
		return;
	selected_low = range.low;
	selected_high = range.high;
	gmon_arcs_visit(apply_selection, NULL);
}

static void drop(struct gmon_slot *slot, void *unused)
{
	(void)unused;
	slot->base = slot->base & GMON_SLOT_FROZEN ? GMON_SLOT_FROZEN : slot->count;
}

void gmon_arcs_drop(void)
{
	gmon_arcs_visit(drop, NULL);
}

struct move {
	uint64_t from, to, size;
};

/* Each address follows a call, and so may be the module's end but not its start. */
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
	gmon_arcs_visit(move_slot,
			&(struct move){ range.low, gmon_pin(module, 0), range.high - range.low });
}

void gmon_arcs_unpin(uint64_t module, struct gmon_range range)
{
	gmon_arcs_visit(move_slot,
			&(struct move){ gmon_pin(module, 0), range.low, range.high - range.low });
}
