/* SPDX-License-Identifier: MIT */
#include "common/detours.h"

#include "common/annotate.h"

static struct gmon_detours *_Atomic listed;

/* The loader's lock lets one thread at a time come here. */
GMON_EXPORT void gmon_detours_list(struct gmon_detours *detours)
{
	detours->next = listed;
	listed = detours;
}

static uintptr_t look_up(const struct gmon_detours *detours, uintptr_t offset)
{
	size_t low = 0, high = detours->row_count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		*(detours->rows[middle].offset <= offset ? &low : &high) = middle;
	}
	return detours->rows[low].origin ? detours->rows[low].origin + detours->bias : 0;
}

uintptr_t gmon_detours_origin(uintptr_t address)
{
	for (const struct gmon_detours *detours = listed; detours; detours = detours->next) {
		size_t size = detours->size;

		if (address - detours->start < size)
			return look_up(detours, address - detours->start);
	}
	return address;
}
