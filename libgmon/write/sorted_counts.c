/* SPDX-License-Identifier: MIT */
#include "write/sorted_counts.h"

#include "os/memory.h"
#include <string.h>

enum { FIRST_CAPACITY = 512 };

static bool precedes(const struct gmon_address_count *a, const struct gmon_address_count *b)
{
	return a->caller != b->caller ? a->caller < b->caller : a->address < b->address;
}

static void sift_down(struct gmon_address_count *heap, size_t length, size_t hole,
		      struct gmon_address_count entry)
{
	for (size_t child; (child = 2 * hole + 1) < length; hole = child) {
		if (child + 1 < length && precedes(&heap[child], &heap[child + 1]))
			child++;
		if (!precedes(&entry, &heap[child]))
			break;
		heap[hole] = heap[child];
	}
	heap[hole] = entry;
}

/* Not qsort, which calls malloc: we may be inside it, in a signal handler. */
static void heap_sort(struct gmon_address_count *entries, size_t length)
{
	for (size_t i = length / 2; i-- > 0;)
		sift_down(entries, length, i, entries[i]);
	while (length > 1) {
		struct gmon_address_count last = entries[--length];

		entries[length] = entries[0];
		sift_down(entries, length, 0, last);
	}
}

void gmon_sorted_counts_sort(struct gmon_sorted_counts *counts)
{
	struct gmon_address_count *entries = counts->entries;
	size_t kept = 0;

	heap_sort(entries, counts->length);
	for (size_t i = 0; i < counts->length; i++)
		if (kept && !precedes(&entries[kept - 1], &entries[i]))
			entries[kept - 1].count += entries[i].count;
		else
			entries[kept++] = entries[i];
	counts->length = kept;
}

static void grow(struct gmon_sorted_counts *counts)
{
	struct gmon_sorted_counts larger = {
		.length = counts->length,
		.capacity = counts->capacity ? 4 * counts->capacity : FIRST_CAPACITY,
	};

	larger.entries = gmon_pages_map(larger.capacity * sizeof(*larger.entries));
	if (!larger.entries)
		return;
	if (counts->length)
		memcpy(larger.entries, counts->entries, counts->length * sizeof(*larger.entries));
	gmon_sorted_counts_clear(counts);
	*counts = larger;
}

bool gmon_sorted_counts_add(struct gmon_sorted_counts *counts, struct gmon_address_count entry)
{
	if (counts->length == counts->capacity) {
		/* Threads repeat each other's keys, so merging may be enough. */
		if (!counts->out_of_memory)
			gmon_sorted_counts_sort(counts);
		if (counts->length >= counts->capacity / 2)
			grow(counts);
		counts->out_of_memory = counts->length >= counts->capacity / 2;
		if (counts->length == counts->capacity)
			return false;
	}
	counts->entries[counts->length++] = entry;
	return true;
}

void gmon_sorted_counts_clear(struct gmon_sorted_counts *counts)
{
	if (counts->entries)
		gmon_pages_unmap(counts->entries, counts->capacity * sizeof(*counts->entries));
	*counts = (struct gmon_sorted_counts){ 0 };
}
