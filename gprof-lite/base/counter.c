/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/counter.h"

#include "gmon_format.h"

void counter_fini(struct counter *counter)
{
	free(counter->items);
	free(counter->index);
	*counter = (struct counter){ 0 };
}

static size_t hash(struct counter_key key)
{
	return (size_t)gmon_mix(gmon_mix(key.first + (key.third << 32)) +
				key.second);
}

static void grow_index(struct counter *counter)
{
	size_t size = counter->index_size ? 4 * counter->index_size : 1024;
	uint32_t position = 0;

	free(counter->index);
	counter->index = XCNEWVEC(uint32_t, size);
	counter->index_size = size;
	FOR_EACH (item, *counter) {
		size_t slot = hash(item->key);

		while (counter->index[slot & (size - 1)])
			slot++;
		counter->index[slot & (size - 1)] = ++position;
	}
}

size_t counter_position(struct counter *counter, struct counter_key key)
{
	if (2 * counter->length >= counter->index_size)
		grow_index(counter);
	for (size_t slot = hash(key);; slot++) {
		uint32_t *place =
			&counter->index[slot & (counter->index_size - 1)];

		if (!*place) {
			ARRAY_PUSH(*counter) = (struct counted){ key, 0 };
			*place = (uint32_t)counter->length;
		}
		if (counter_keys_equal(counter->items[*place - 1].key, key))
			return *place - 1;
	}
}
