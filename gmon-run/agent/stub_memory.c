/* SPDX-License-Identifier: MIT */
#include "agent/stub_memory.h"

#include "agent/system.h"

/* A jump reaches 2 GB.  The kernel keeps the lowest addresses unmapped, to catch null pointers. */
enum { REACH = INT32_MAX - PAGE_BYTES + 1, LOWEST_ADDRESS = 1 << 20, LEAST_STEP = 1 << 16 };

static struct stub_memory *all_blocks;

static bool map_at(uintptr_t address, size_t size)
{
	void *pages = pages_map(address, size);

	/* Old kernels and emulators take the address for a hint. */
	if (pages && (uintptr_t)pages != address)
		pages_unmap(pages, size);
	return (uintptr_t)pages == address;
}

/* Searches below the module first.  Above it, it starts far away, since the heap grows there. */
static uintptr_t map_near(struct gmon_range module, size_t size)
{
	uintptr_t length = round_to_pages(module.high - module.low);
	uintptr_t room = length + size < REACH ? REACH - length - size : 0;

	for (uintptr_t gap = 0; gap < room && gap + size + LOWEST_ADDRESS <= module.low;
	     gap += round_to_pages(LEAST_STEP + gap / 16))
		if (map_at(module.low - gap - size, size))
			return module.low - gap - size;
	for (uintptr_t gap = room; gap > LEAST_STEP; gap -= round_to_pages(gap / 16))
		if (map_at(module.low + length + gap, size))
			return module.low + length + gap;
	return 0;
}

void stub_memory_close(struct stub_memory *block)
{
	block->detours.size = 0;
	pages_unmap((void *)block->detours.start, block->size);
	block->size = 0;
}

static bool has_gone(const struct stub_memory *block, struct gmon_range new_module)
{
	struct dl_find_object found;

	return (block->module.low < new_module.high && new_module.low < block->module.high) ||
	       _dl_find_object((void *)block->module.low, &found);
}

static struct stub_memory *find_unused(struct gmon_range new_module)
{
	struct stub_memory *unused = NULL;

	for (struct stub_memory *block = all_blocks; block; block = block->next) {
		if (block->size && has_gone(block, new_module))
			stub_memory_close(block);
		if (!block->size)
			unused = block;
	}
	if (!unused && (unused = pages_map(0, sizeof(*unused)))) {
		unused->next = all_blocks;
		all_blocks = unused;
		gmon_detours_list(&unused->detours);
	}
	return unused;
}

struct stub_memory *stub_memory_open(const struct dl_find_object *module, struct gmon_range extent,
				     size_t size)
{
	uintptr_t low = (uintptr_t)module->dlfo_map_start;
	struct gmon_range range = { low - low % PAGE_BYTES, (uintptr_t)module->dlfo_map_end };
	struct stub_memory *block = find_unused(range);

	size = round_to_pages(size);
	extent.low -= extent.low % PAGE_BYTES;
	if (!block || !(block->detours.start = map_near(extent, size)))
		return NULL;
	block->size = size;
	block->module = (struct gmon_range){ low, range.high };
	return block;
}
