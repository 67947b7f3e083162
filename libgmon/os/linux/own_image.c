/* SPDX-License-Identifier: MIT */
#include "os/own_image.h"

#include <sys/auxv.h>

#include "os/memory.h"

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

	(void)size;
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

bool gmon_image_is_executable(void)
{
	return gmon_range_has(gmon_image()->code, getauxval(AT_ENTRY));
}
