/* SPDX-License-Identifier: MIT */
#include "unwind/detours.h"

static uintptr_t look_up(const struct gmon_detours *detours, uintptr_t offset)
{
	size_t low = 0, high = detours->row_count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (detours->rows[middle].offset <= offset)
			low = middle;
		else
			high = middle;
	}
	return detours->rows[low].origin ? detours->rows[low].origin + detours->bias : 0;
}

uintptr_t gmon_detours_origin(const struct gmon_detours *list, uintptr_t address)
{
	for (const struct gmon_detours *detours = list; detours; detours = detours->next) {
		size_t size = detours->size;

		if (address - detours->start < size)
			return look_up(detours, address - detours->start);
	}
	return address;
}
