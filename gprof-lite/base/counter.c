/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/counter.h"

void counter_fini(struct counter *counter)
{
	free(counter->items);
	free(counter->index);
	*counter = (struct counter){ 0 };
}

static size_t hash(struct counter_key key)
{
	return (size_t)gmon_mix(gmon_mix(key.first + (key.third << 32)) + key.second);
}

/* The key's slot, or the free one where it belongs. */
static uint32_t *find_slot(const struct counter *counter, struct counter_key key)
{
	for (size_t slot = hash(key);; slot++) {
		uint32_t *place = &counter->index[slot & (counter->index_size - 1)];

		if (!*place || counter_keys_equal(counter->items[*place - 1].key, key))
			return place;
	}
}

static void make_index(struct counter *counter, size_t length)
{
	uint32_t position = 0;

	for (counter->index_size = 64; counter->index_size <= 2 * length;)
		counter->index_size *= 2;
	free(counter->index);
	counter->index = XCNEWVEC(uint32_t, counter->index_size);
	FOR_EACH (item, *counter)
		*find_slot(counter, item->key) = ++position;
}

void counter_reserve(struct counter *counter, size_t length)
{
	ARRAY_RESERVE(*counter, length);
	make_index(counter, length);
}

size_t counter_position(struct counter *counter, struct counter_key key)
{
	if (2 * counter->length >= counter->index_size)
		make_index(counter, 2 * counter->length);

	uint32_t *place = find_slot(counter, key);

	if (!*place) {
		ARRAY_PUSH(*counter) = (struct counted){ key, 0 };
		*place = (uint32_t)counter->length;
	}
	return *place - 1;
}

uint64_t hash_bytes(const void *bytes, size_t size)
{
	uint64_t value = 0;

	for (size_t i = 0; i < size; i++)
		value = gmon_mix(value + ((const uint8_t *)bytes)[i] + 1);
	return value;
}

bool counter_has(const struct counter *counter, struct counter_key key)
{
	return counter->index && *find_slot(counter, key);
}
