/* SPDX-License-Identifier: MIT */
/*
 * Growing arrays and scoped cleanup, for the reader and gmon-run.  Whoever includes this must have
 * declared xrealloc, which never returns NULL.
 */
#ifndef GMON_ARRAY_H
#define GMON_ARRAY_H

#include <stdlib.h>

/* Calls TYPE_fini on the variable when it goes out of scope. */
#define AUTO(type) __attribute__((cleanup(type##_fini)))

static inline void pointer_fini(void *variable)
{
	free(*(void **)variable);
}

/* A growing array, which owns its items' storage.  All zero is empty. */
#define ARRAY(type)                                                                                \
	struct {                                                                                   \
		type *items;                                                                       \
		size_t length, capacity;                                                           \
	}

static inline void *array_make_room(void *items, size_t length, size_t *capacity, size_t item_size)
{
	if (length < *capacity)
		return items;
	*capacity = 2 * length + 16;
	return xrealloc(items, *capacity * item_size);
}

/* The new last item, to be assigned to.  Earlier items may move. */
#define ARRAY_PUSH(array)                                                                          \
	((array).items = array_make_room((array).items, (array).length, &(array).capacity,         \
					 sizeof(*(array).items)),                                  \
	 (array).items + (array).length++)[0]

/* Gives an empty array room for so many items at once.  Unused room costs no memory. */
#define ARRAY_RESERVE(array, count)                                                                \
	((array).items = xrealloc((array).items,                                                   \
				  ((array).capacity = (count)) * sizeof(*(array).items)))

#define ARRAY_LAST(array) ((array).items[(array).length - 1])

#define ARRAY_SORT(array, compare)                                                                 \
	((array).length ? qsort((array).items, (array).length, sizeof(*(array).items), compare) :  \
			  (void)0)

/* Points item at each item of anything that has items and a length. */
#define FOR_EACH(item, array)                                                                      \
	for (__typeof__(*(array).items) *(item) = (array).items;                                   \
	     (size_t)((item) - (array).items) < (array).length; (item)++)

/* For comparison functions: returns from them unless a and b are equal. */
#define ORDER_BY(a, b)                                                                             \
	do {                                                                                       \
		if ((a) != (b))                                                                    \
			return (a) < (b) ? -1 : 1;                                                 \
	} while (0)

#endif
