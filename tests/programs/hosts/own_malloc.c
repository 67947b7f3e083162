/* SPDX-License-Identifier: MIT */
/* The host's allocator is counted code, so the hooks must not call it. */
#include <pthread.h>
#include <stdatomic.h>

#include "../work.h"

static _Alignas(16) char heap[1 << 24];
static _Atomic size_t used;

FN void *malloc(size_t size)
{
	size_t rounded = (size + 16) / 16 * 16;

	return heap + atomic_fetch_add(&used, rounded);
}

FN void *calloc(size_t count, size_t size)
{
	return malloc(count * size);
}

FN void *realloc(void *old, size_t size)
{
	return old ? memmove(malloc(size), old, size) : malloc(size);
}

FN void free(void *memory)
{
	(void)memory;
}

static void *allocate(void *last)
{
	REPEAT (1000)
		last = malloc(8);
	KEEP();
	return last;
}

int main(void)
{
	pthread_t thread;

	return pthread_create(&thread, NULL, allocate, NULL) || pthread_join(thread, NULL);
}
