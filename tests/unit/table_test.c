/* SPDX-License-Identifier: MIT */
#include <string.h>

#include "count/arcs.h"
#include "record/arc_table.h"
#include "record/selection.h"
#include "unit.h"

enum { KEYS = 300 };

static uint64_t added[KEYS][KEYS], found[KEYS][KEYS];
static uintptr_t stride;
static struct gmon_arc_table *table;

static void collect(struct gmon_slot *slot, void *unused)
{
	(void)unused;
	found[slot->caller / stride][slot->address / stride - 1] += gmon_slot_calls(slot);
}

static void add_at_random(uint32_t keys)
{
	uint32_t caller = unit_random(keys), key = unit_random(keys);
	uintptr_t callee = (key + 1) * stride;
	uint64_t base = gmon_is_selected(callee) ? 0 : GMON_SLOT_FROZEN;

	while (!table || !gmon_arc_table_add(table, caller * stride, callee, base))
		table = gmon_arc_table_new(table, 1);
	added[caller][key] += !base;
}

/* Large strides make keys that collide, and so probes that run off the end. */
REPEATED_TEST(slots_add_up_to_the_selected_calls, 8)
{
	uint32_t keys = _i < 2 ? KEYS : 12;

	stride = (uintptr_t)1 << (2 * _i);
	for (int round = 0; round < 12; round++) {
		for (int i = 0; i < 20000; i++)
			add_at_random(keys);
		memset(found, 0, sizeof(found));
		gmon_arc_tables_visit(collect, NULL);
		ck_assert_int_eq(memcmp(added, found, sizeof(added)), 0);

		uintptr_t low = unit_random(keys / 2) * stride;

		gmon_select((struct gmon_range){ low, low + unit_random(keys) * stride });
		gmon_arcs_follow_selection();
		if (unit_random(4))
			continue;
		gmon_arcs_drop();
		memset(added, 0, sizeof(added));
	}
}
