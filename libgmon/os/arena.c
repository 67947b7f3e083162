/* SPDX-License-Identifier: MIT */
#include "os/arena.h"

#include <stdatomic.h>

#include "common/annotate.h"
#include "os/memory.h"

enum { REGION_SIZE = 256 * 1024, LARGEST_SHARED_BLOCK = REGION_SIZE / 4 };

/* The start of a mapping from which small blocks are cut. */
struct region {
	_Atomic size_t used;
};

static struct region *_Atomic current;

GMON_HOOK_PATH static void *region_cut(struct region *region, size_t size)
{
	size_t used = region->used;

	while (used + size <= REGION_SIZE)
		if (atomic_compare_exchange_weak(&region->used, &used, used + size))
			return (char *)region + used;
	return NULL;
}

GMON_HOOK_PATH void *gmon_arena_new(size_t size)
{
	if (size > LARGEST_SHARED_BLOCK)
		return gmon_pages_map(size);
	size = (size + GMON_ARENA_ALIGNMENT - 1) & -(size_t)GMON_ARENA_ALIGNMENT;

	for (;;) {
		struct region *region = current;
		void *block = region ? region_cut(region, size) : NULL;

		if (block)
			return block;

		struct region *fresh = gmon_pages_map(REGION_SIZE);

		if (!fresh)
			return NULL;
		fresh->used = GMON_ARENA_ALIGNMENT;
		if (!atomic_compare_exchange_strong(&current, &region, fresh))
			gmon_pages_unmap(fresh, REGION_SIZE);
	}
}
