/* SPDX-License-Identifier: MIT */
#include "os/own_image.h"

#include <sys/auxv.h>

#include "common/elf/image.h"
#include "os/memory.h"

/* The kernel runs no program with more than 64 KB of headers.  Untouched pages cost nothing. */
enum { MOST_SEGMENTS = 65536 / sizeof(gmon_elf_segment) };

static struct gmon_range code_parts[MOST_SEGMENTS];
static size_t code_part_count;

static const void *read_own_memory(const struct gmon_memory *memory, uintptr_t address, size_t size)
{
	(void)memory;
	return size <= UINTPTR_MAX - address && gmon_all_readable(address, size) ?
		       (const void *)address :
		       NULL;
}

const struct gmon_memory gmon_own_memory = { read_own_memory };

static int describe_first(struct dl_phdr_info *module, size_t size, void *image)
{
	struct gmon_elf_segments segments = { module->dlpi_phdr, module->dlpi_phnum };
	size_t count = 0;

	(void)size;
	for (size_t i = 0; i < segments.length && count < MOST_SEGMENTS; i++) {
		const gmon_elf_segment *segment = &segments.items[i];
		uintptr_t low = segment->p_vaddr;

		if (segment->p_type == PT_LOAD && (segment->p_flags & PF_X))
			code_parts[count++] = (struct gmon_range){ low, low + segment->p_memsz };
	}
	code_part_count = count;
	*(struct gmon_image *)image = gmon_image_of_segments(&gmon_own_memory, module->dlpi_addr,
							     segments);
	return 1;
}

const struct gmon_image *gmon_image(void)
{
	static struct gmon_image image;

	if (!image.code.high)
		dl_iterate_phdr(describe_first, &image);
	return &image;
}

const struct gmon_range *gmon_image_code_parts(size_t *count)
{
	gmon_image();
	*count = code_part_count;
	return code_parts;
}

bool gmon_image_is_executable(void)
{
	return gmon_range_has(gmon_image()->code, getauxval(AT_ENTRY));
}
