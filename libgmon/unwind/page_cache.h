/* SPDX-License-Identifier: MIT */
/*
 * Reads a stack or code through a struct gmon_memory, and remembers the latest page.  A read of the
 * memory itself may cost a system call, and the next word is nearly always on the same page.
 */
#ifndef GMON_UNWIND_PAGE_CACHE_H
#define GMON_UNWIND_PAGE_CACHE_H

#include <stdbool.h>

#include "arch.h"
#include "common/memory.h"

/* No CPU has smaller pages. */
enum { GMON_CACHED_PAGE_SIZE = 4096 };

/* It starts with only the memory set.  It must not outlive a walk, since pages get unmapped. */
struct gmon_page_cache {
	const struct gmon_memory *memory;
	uintptr_t start, size;
	const uint8_t *bytes;
};

/* Makes the cache hold the bytes at the address.  Fails if they cannot be read. */
bool gmon_page_cache_load(struct gmon_page_cache *cache, uintptr_t address, size_t size);

/* Returns NULL if the bytes cannot be read. */
static inline const void *gmon_page_cache_read(struct gmon_page_cache *cache, uintptr_t address,
					       size_t size)
{
	uintptr_t offset = address - cache->start;
	bool is_cached = offset < cache->size && size <= cache->size - offset;

	if (!is_cached && !gmon_page_cache_load(cache, address, size))
		return NULL;
	return cache->bytes + (address - cache->start);
}

/* For a cache that is only ever asked for words, and so never holds a part of one. */
static inline bool gmon_page_cache_word(struct gmon_page_cache *cache, uintptr_t address,
					uintptr_t *word)
{
	if (address % sizeof(*word) || (address - cache->start >= cache->size &&
					!gmon_page_cache_load(cache, address, sizeof(*word))))
		return false;
	*word = *(const uintptr_t *)(const void *)(cache->bytes + (address - cache->start));
	return true;
}

/* Anything further from the stack pointer is taken for garbage, and is not touched. */
static inline bool gmon_is_on_stack(uintptr_t sp, uintptr_t address)
{
	enum { LARGEST_FRAME = 1 << 30 };

	return address - (sp - GMON_RED_ZONE) <= LARGEST_FRAME;
}

static inline bool gmon_stack_word(struct gmon_page_cache *stack, uintptr_t sp, uintptr_t address,
				   uintptr_t *word)
{
	return gmon_is_on_stack(sp, address) && gmon_page_cache_word(stack, address, word);
}

#endif
