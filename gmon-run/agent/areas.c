/* SPDX-License-Identifier: MIT */
#include "agent/areas.h"

#include <sys/mman.h>

#include "os/linux/kernel.h"
#include "os/memory.h"

/* The kernel keeps the lowest addresses unmapped, to catch null pointers. */
enum { REACH = INT32_MAX - GMON_PAGE_SIZE + 1, LOWEST_ADDRESS = 1 << 20, LEAST_STEP = 1 << 16 };

static struct area *areas;

static bool map_at(uintptr_t address, size_t size)
{
	long result = gmon_syscall6(SYS_mmap, (long)address, (long)size, PROT_READ | PROT_WRITE,
				    MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

	/* Old kernels and emulators take the address for a hint. */
	if (!gmon_syscall_failed(result) && (uintptr_t)result != address)
		gmon_pages_unmap((void *)result, size);
	return (uintptr_t)result == address;
}

/* Downwards from the module, and else from as far above it as can be: the heap grows there. */
static uintptr_t map_near(struct gmon_range module, size_t size)
{
	uintptr_t length = gmon_round_up(module.high - module.low, GMON_PAGE_SIZE);
	uintptr_t room = length + size < REACH ? REACH - length - size : 0;

	for (uintptr_t gap = 0; gap < room && gap + size + LOWEST_ADDRESS <= module.low;
	     gap += gmon_round_up(LEAST_STEP + gap / 16, GMON_PAGE_SIZE))
		if (map_at(module.low - gap - size, size))
			return module.low - gap - size;
	for (uintptr_t gap = room; gap > LEAST_STEP; gap -= gmon_round_up(gap / 16, GMON_PAGE_SIZE))
		if (map_at(module.low + length + gap, size))
			return module.low + length + gap;
	return 0;
}

void area_close(struct area *area)
{
	area->detours.size = 0;
	gmon_pages_unmap((void *)area->detours.start, area->size);
	area->size = 0;
}

static bool has_gone(const struct area *area, struct gmon_range arrival)
{
	struct dl_find_object found;

	return (area->module.low < arrival.high && arrival.low < area->module.high) ||
	       _dl_find_object((void *)area->module.low, &found);
}

static struct area *find_unused(struct gmon_range arrival)
{
	struct area *unused = NULL;

	for (struct area *area = areas; area; area = area->next) {
		if (area->size && has_gone(area, arrival))
			area_close(area);
		if (!area->size)
			unused = area;
	}
	if (!unused && (unused = gmon_pages_map(sizeof(*unused)))) {
		unused->next = areas;
		areas = unused;
		gmon_detours_list(&unused->detours);
	}
	return unused;
}

struct area *area_open(const struct dl_find_object *module, struct gmon_range extent, size_t size)
{
	uintptr_t low = (uintptr_t)module->dlfo_map_start;
	struct gmon_range range = { low - low % GMON_PAGE_SIZE, (uintptr_t)module->dlfo_map_end };
	struct area *area = find_unused(range);

	size = gmon_round_up(size, GMON_PAGE_SIZE);
	extent.low -= extent.low % GMON_PAGE_SIZE;
	if (!area || !(area->detours.start = map_near(extent, size)))
		return NULL;
	area->size = size;
	area->module = (struct gmon_range){ low, range.high };
	return area;
}
