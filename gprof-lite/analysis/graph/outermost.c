/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "analysis/graph/outermost.h"

#include "base/memory.h"

void outermost_mark(struct keyed_frame *frames, size_t count, size_t key_count)
{
	AUTO(pointer) uint32_t *next_children = XCNEWVEC(uint32_t, count + 1);
	AUTO(pointer) uint32_t *siblings = XCNEWVEC(uint32_t, count + 1);
	AUTO(pointer) uint32_t *depths = XCNEWVEC(uint32_t, key_count);

	for (uint32_t i = 1; i < count; i++) {
		siblings[i] = next_children[frames[i].parent];
		next_children[frames[i].parent] = i;
	}
	for (uint32_t at = 0; at || next_children[at];) {
		uint32_t child = next_children[at];

		if (child) {
			next_children[at] = siblings[child];
			frames[child].is_outermost = !depths[frames[child].key]++;
			at = child;
		} else {
			depths[frames[at].key]--;
			at = frames[at].parent;
		}
	}
}
