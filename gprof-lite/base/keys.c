/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/keys.h"

#include <stdbool.h>

enum { SHORT_RUN = 8 };

static inline bool precedes(const struct key *a, const struct key *b)
{
	for (size_t i = 0; i < ARRAY_SIZE(a->parts); i++)
		if (a->parts[i] != b->parts[i])
			return a->parts[i] < b->parts[i];
	return a->item < b->item;
}

static void sort_short_runs(struct key *items, size_t length)
{
	for (size_t i = 1; i < length; i++) {
		struct key key = items[i];
		size_t place = i;

		for (; place % SHORT_RUN && precedes(&key, &items[place - 1]); place--)
			items[place] = items[place - 1];
		items[place] = key;
	}
}

/* The first of the two runs is moved aside, to make room for the result. */
static void merge(struct key *items, size_t middle, size_t length, struct key *spare)
{
	const struct key *left = memcpy(spare, items, middle * sizeof(*items)),
			 *right = items + middle;

	for (struct key *to = items; left < spare + middle; to++)
		*to = right < items + length && precedes(right, left) ? *right++ : *left++;
}

void keys_sort(struct keys *keys)
{
	size_t length = keys->length;

	sort_short_runs(keys->items, length);
	if (length <= SHORT_RUN)
		return;

	AUTO(pointer) struct key *spare = XNEWVEC(struct key, length);

	for (size_t run = SHORT_RUN; run < length; run *= 2)
		for (size_t start = 0; start + run < length; start += 2 * run)
			merge(keys->items + start, run,
			      length - start < 2 * run ? length - start : 2 * run, spare);
}

void keys_fini(struct keys *keys)
{
	free(keys->items);
}
