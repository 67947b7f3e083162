/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/memory.h"

/* Only glibc's allocator can be tuned so, and only Linux has these huge pages. */
#if defined __GLIBC__ && defined __linux__
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { HEAP_STEP = 128 << 20, LARGEST_HEAP_BLOCK = 32 << 20, HUGE_PAGE = 2 << 20 };

static bool is_limited(unsigned resource)
{
	struct rlimit limit;

	return getrlimit(resource, &limit) || limit.rlim_cur != RLIM_INFINITY;
}

void memory_init(void)
{
	uintptr_t start = ((uintptr_t)sbrk(0) + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;

	/* Room that is never touched counts against these limits too. */
	if (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))
		return;
	mallopt(M_MMAP_THRESHOLD, LARGEST_HEAP_BLOCK);
	mallopt(M_TRIM_THRESHOLD, 2 * HEAP_STEP);
	mallopt(M_TOP_PAD, HEAP_STEP);

	/* Makes the heap take its first step. */
	void *volatile block = malloc(HUGE_PAGE);

	free(block);
	madvise((void *)start, HEAP_STEP, MADV_HUGEPAGE);
}
#else
void memory_init(void)
{
}
#endif
