/* SPDX-License-Identifier: MIT */
#include "unwind/page_cache.h"

static bool load(struct gmon_page_cache *cache, uintptr_t address, size_t size)
{
	const uint8_t *bytes = gmon_memory_read(cache->memory, address, size);

	if (bytes)
		*cache = (struct gmon_page_cache){ cache->memory, address, size, bytes };
	return bytes;
}

bool gmon_page_cache_load(struct gmon_page_cache *cache, uintptr_t address, size_t size)
{
	uintptr_t offset = address % GMON_CACHED_PAGE_SIZE;

	if (offset + size <= GMON_CACHED_PAGE_SIZE &&
	    load(cache, address - offset, GMON_CACHED_PAGE_SIZE))
		return true;
	/*
	 * The bytes cross into the next page, or the memory is a copy that has only part of this
	 * one.
	 */
	return load(cache, address, size);
}
