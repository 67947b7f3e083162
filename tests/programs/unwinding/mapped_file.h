/* SPDX-License-Identifier: MIT */
/* For programs that try the unwinder's parts on a library, without running any of it. */
#ifndef MAPPED_FILE_H
#define MAPPED_FILE_H

#include <fcntl.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "unwind/rule.h"
#include "../work.h"

/* Lays the file's segments out as the loader would. */
static struct gmon_image map_file(const char *path)
{
	struct gmon_image image = { 0 };
	int fd = open(path, O_RDONLY);
	ElfW(Phdr) segments[64];
	ElfW(Ehdr) header;
	uintptr_t end = 0;

	EXPECT(read(fd, &header, sizeof(header)) == sizeof(header) && header.e_phnum <= 64);
	EXPECT(pread(fd, segments, sizeof(segments), (off_t)header.e_phoff) >=
	       (ssize_t)(header.e_phnum * sizeof(*segments)));
	for (size_t i = 0; i < header.e_phnum; i++)
		if (segments[i].p_type == PT_LOAD)
			end = segments[i].p_vaddr + segments[i].p_filesz;

	uint8_t *memory = mmap(NULL, end, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			       0);

	EXPECT(memory != MAP_FAILED);
	for (const ElfW(Phdr) *at = segments; at < segments + header.e_phnum; at++) {
		if (at->p_type == PT_LOAD)
			EXPECT(pread(fd, memory + at->p_vaddr, at->p_filesz, (off_t)at->p_offset) ==
			       (ssize_t)at->p_filesz);
		if (at->p_type == PT_GNU_EH_FRAME)
			image.unwind_table = memory + at->p_vaddr;
	}
	image.bias = (uintptr_t)memory;
	image.code = (struct gmon_range){ image.bias, image.bias + end };
	return image;
}

#endif
