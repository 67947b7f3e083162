/* SPDX-License-Identifier: MIT */
/*
 * Copies for the hook path, which must not call libc.  The stores are volatile, or the compiler
 * would turn the loops into calls of memcpy.
 */
#ifndef GMON_BASE_COPY_H
#define GMON_BASE_COPY_H

#include <stddef.h>
#include <stdint.h>

#include "common/annotate.h"

/* The size is in bytes, and is a whole number of words. */
GMON_INLINE void gmon_copy_words(void *to, const void *from, size_t size)
{
	typedef uintptr_t word __attribute__((may_alias));

	for (size_t i = 0; i < size / sizeof(word); i++)
		((volatile word *)to)[i] = ((const word *)from)[i];
}

/* Copies as much of the text as fits, and ends it with a NUL. */
GMON_INLINE void gmon_copy_text(volatile char *to, const char *text, size_t size)
{
	for (; size > 1 && *text; size--)
		*to++ = *text++;
	*to = '\0';
}

#endif
