/* SPDX-License-Identifier: GPL-3.0-or-later */
/*
 * Sums by key, in the order in which the keys first came.  Not libiberty's
 * table, which keeps no order and takes a call for each comparison.
 */
#ifndef BASE_COUNTER_H
#define BASE_COUNTER_H

#include <stdbool.h>
#include <stdint.h>

#include "base/memory.h"
#include "common/mix.h"

struct counter_key {
	uint64_t first, second, third;
};

struct counted {
	struct counter_key key;
	uint64_t count;
};

/* All zero is empty.  Until a key is first sought, items may simply be pushed. */
struct counter {
	struct counted *items;
	size_t length, capacity;
	uint32_t *index; /* open-addressed: positions in items, plus 1 */
	size_t index_size;
	size_t expected; /* the position after the one last used */
};

void counter_fini(struct counter *counter);

/* Makes room in a counter that is still empty. */
void counter_reserve(struct counter *counter, size_t length);

/* Adds the key, with a count of 0, if it is new. */
size_t counter_position(struct counter *counter, struct counter_key key);

/* The same, but returns the key's count, which moves when another key is added. */
static inline uint64_t *counter_count(struct counter *counter, struct counter_key key)
{
	size_t position = counter_position(counter, key);

	return &counter->items[position].count;
}

/* For a counter that serves as a set: adds the key, and returns whether it was missing. */
static inline bool counter_is_new(struct counter *counter, struct counter_key key)
{
	return !(*counter_count(counter, key))++;
}

static inline struct counter_key counter_key_of(const void *pointer)
{
	return (struct counter_key){ .first = (uintptr_t)pointer };
}

/* For a key that has more to it than three numbers. */
uint64_t hash_bytes(const void *bytes, size_t size);

bool counter_has(const struct counter *counter, struct counter_key key);

static inline bool counter_keys_equal(struct counter_key a, struct counter_key b)
{
	return a.first == b.first && a.second == b.second && a.third == b.third;
}

/* Runs of one program list the same keys in the same order: try that first.  Returns its position.
 */
static inline size_t counter_add(struct counter *counter, struct counter_key key, uint64_t count)
{
	size_t position = counter->expected;

	if (position >= counter->length || !counter_keys_equal(counter->items[position].key, key))
		position = counter_position(counter, key);
	counter->items[position].count += count;
	counter->expected = position + 1;
	return position;
}

#endif
