/* SPDX-License-Identifier: MIT */
/* Pages from the system, and safe ways to ask whether memory can be read.  All hook path. */
#ifndef GMON_OS_MEMORY_H
#define GMON_OS_MEMORY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The smallest page of any CPU. */
enum { GMON_PAGE_SIZE = 4096 };

static inline size_t gmon_round_up(size_t size, size_t unit)
{
	return (size + unit - 1) / unit * unit;
}

/* Returns zeroed private pages, or NULL. */
void *gmon_pages_map(size_t size);
void gmon_pages_unmap(void *pages, size_t size);

/* Puts zeroed private pages in the place of others, such as those of a file. */
void gmon_pages_replace(void *pages, size_t size);

/* Returns the lowest address of a new stack that has a guard below it, or NULL. */
void *gmon_stack_map(size_t size);

/* Whether the 8 bytes at the address, and all the bytes of the range, can be read. */
bool gmon_is_readable(uintptr_t address);
bool gmon_all_readable(uintptr_t start, size_t size);

/*
 * Whether the word at the address has the value, as far as its low 32 bits tell.  This is safe
 * even while another thread unmaps the word.
 */
bool gmon_word_still_holds(uintptr_t address, uintptr_t value);

#endif
