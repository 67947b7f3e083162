/* SPDX-License-Identifier: MIT */
#include "ledger.h"

#include <string.h>

#include "kernel.h"

enum { FIRST_CAPACITY = 512 };

static bool precedes(const struct gmon_entry *a, const struct gmon_entry *b)
{
	return a->caller != b->caller ? a->caller < b->caller : a->address < b->address;
}

static void sift_down(struct gmon_entry *heap, size_t length, size_t hole, struct gmon_entry entry)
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
static void heap_sort(struct gmon_entry *entries, size_t length)
{
	for (size_t i = length / 2; i-- > 0;)
		sift_down(entries, length, i, entries[i]);
	while (length > 1) {
		struct gmon_entry last = entries[--length];

		entries[length] = entries[0];
		sift_down(entries, length, 0, last);
	}
}

void gmon_ledger_settle(struct gmon_ledger *ledger)
{
	struct gmon_entry *entries = ledger->entries;
	size_t kept = 0;

	heap_sort(entries, ledger->length);
	for (size_t i = 0; i < ledger->length; i++)
		if (kept && !precedes(&entries[kept - 1], &entries[i]))
			entries[kept - 1].count += entries[i].count;
		else
			entries[kept++] = entries[i];
	ledger->length = kept;
}

static void grow(struct gmon_ledger *ledger)
{
	struct gmon_ledger larger = {
		.length = ledger->length,
		.capacity = ledger->capacity ? 4 * ledger->capacity : FIRST_CAPACITY,
	};

	larger.entries = gmon_pages_map(larger.capacity * sizeof(*larger.entries));
	if (!larger.entries)
		return;
	if (ledger->length)
		memcpy(larger.entries, ledger->entries, ledger->length * sizeof(*larger.entries));
	gmon_ledger_clear(ledger);
	*ledger = larger;
}

bool gmon_ledger_add(struct gmon_ledger *ledger, struct gmon_entry entry)
{
	if (ledger->length == ledger->capacity) {
		/* Threads repeat each other's keys, so merging may be enough. */
		if (!ledger->out_of_memory)
			gmon_ledger_settle(ledger);
		if (ledger->length >= ledger->capacity / 2)
			grow(ledger);
		ledger->out_of_memory = ledger->length >= ledger->capacity / 2;
		if (ledger->length == ledger->capacity)
			return false;
	}
	ledger->entries[ledger->length++] = entry;
	return true;
}

void gmon_ledger_clear(struct gmon_ledger *ledger)
{
	if (ledger->entries)
		gmon_pages_unmap(ledger->entries, ledger->capacity * sizeof(*ledger->entries));
	*ledger = (struct gmon_ledger){ 0 };
}
