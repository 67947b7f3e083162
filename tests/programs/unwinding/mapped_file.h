/* SPDX-License-Identifier: MIT */
/* For programs that try the unwinder's parts on a library, without running any of it. */
#ifndef MAPPED_FILE_H
#define MAPPED_FILE_H

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "../work.h"
#include "common/elf/image.h"
#include "unwind/rule.h"

/* Lays the file's segments out as the loader would at address 0, in a memory of their own. */
static struct gmon_image map_file(const char *path)
{
	static struct gmon_buffer loaded;
	int fd = open(path, O_RDONLY);
	size_t size = (size_t)lseek(fd, 0, SEEK_END), end = 0;
	struct gmon_buffer file = gmon_buffer(mmap(NULL, size, PROT_READ, MAP_PRIVATE, fd, 0),
					      size);

	EXPECT(file.bytes != MAP_FAILED);

	struct gmon_elf_segments segments = gmon_elf_of_file(&file.memory, 0).segments;
	const gmon_elf_segment *last = segments.items + segments.length;

	for (const gmon_elf_segment *at = segments.items; at < last; at++)
		if (at->p_type == PT_LOAD)
			end = at->p_vaddr + at->p_filesz;

	uint8_t *bytes = mmap(NULL, end, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			      0);

	EXPECT(bytes != MAP_FAILED);
	for (const gmon_elf_segment *at = segments.items; at < last; at++)
		if (at->p_type == PT_LOAD)
			memcpy(bytes + at->p_vaddr, file.bytes + at->p_offset, at->p_filesz);
	loaded = gmon_buffer(bytes, end);
	return gmon_image_of_segments(&loaded.memory, 0, segments);
}

#endif
