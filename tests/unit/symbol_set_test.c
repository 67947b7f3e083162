/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/symbol_set.h"
#include "unit.h"

enum { IDS = 8192 };

REPEATED_TEST(a_symbol_set_agrees_with_plain_flags, 50)
{
	AUTO(symbol_set) struct symbol_set set = { 0 };
	bool flags[IDS] = { false };
	uint32_t member = 0;

	/* Often at the edge of a page, and so few that some pages stay empty. */
	for (uint32_t left = unit_random(12); left; left--) {
		uint32_t id = (1024 * unit_random(8) + unit_random(4) - 2) % IDS;

		flags[id] = true;
		symbol_set_add(&set, id);
	}
	for (uint32_t id = 0; id < IDS; id++) {
		ck_assert(symbol_set_has(&set, id) == flags[id]);
		if (!flags[id])
			continue;
		ck_assert(symbol_set_seek(&set, &member));
		ck_assert_uint_eq(member++, id);
	}
	ck_assert(!symbol_set_seek(&set, &member));
}
