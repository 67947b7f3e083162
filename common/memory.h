/* SPDX-License-Identifier: MIT */
/*
 * A way to read memory that cannot be trusted to be there: that of this process, that of another,
 * or the bytes of a file.  The parsers of ELF and the unwinder read through nothing else, so a
 * damaged table or a wild pointer makes a read fail, and never makes them crash.
 */
#ifndef GMON_MEMORY_H
#define GMON_MEMORY_H

#include <stddef.h>
#include <stdint.h>

/* An implementation that needs state has this as its first member. */
struct gmon_memory {
	const void *(*read)(const struct gmon_memory *memory, uintptr_t address, size_t size);
};

/*
 * Returns a pointer to the bytes at the address, or NULL unless all of them can be read.  Later
 * reads leave the pointer valid.  Pointers into one segment of a loaded module are as far apart as
 * their addresses, as they are when the segment is mapped in one piece.
 */
static inline const void *gmon_memory_read(const struct gmon_memory *memory, uintptr_t address,
					   size_t size)
{
	return memory->read(memory, address, size);
}

/* Bytes that are at hand, as a memory whose addresses count from 0. */
struct gmon_buffer {
	struct gmon_memory memory;
	const uint8_t *bytes;
	size_t size;
};

static inline const void *gmon_buffer_read(const struct gmon_memory *memory, uintptr_t address,
					   size_t size)
{
	const struct gmon_buffer *buffer = (const struct gmon_buffer *)memory;

	if (address > buffer->size || size > buffer->size - address)
		return NULL;
	return buffer->bytes + address;
}

static inline struct gmon_buffer gmon_buffer(const void *bytes, size_t size)
{
	return (struct gmon_buffer){ { gmon_buffer_read }, bytes, size };
}

#endif
