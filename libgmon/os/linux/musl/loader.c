/* SPDX-License-Identifier: MIT */
/*
 * musl's dl_iterate_phdr takes a lock, so this walks the list that it keeps for debuggers.  The
 * list only grows, but for its end while a dlopen fails; a search for running code stops before
 * that.
 */
#include "os/loader.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/auxv.h>

#include "common/elf/image.h"
#include "os/memory.h"
#include "os/own_image.h"
#include "os/process.h"

const bool gmon_loader_unloads = false;

/* NULL in a static program. */
static const struct link_map *first_module(void)
{
	const ElfW(Dyn) *entry = (const void *)gmon_image()->dynamic;

	for (; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == DT_DEBUG && entry->d_un.d_ptr)
			return ((const struct r_debug *)entry->d_un.d_ptr)->r_map;
	return NULL;
}

/* A library's header is at its bias, since its first segment is linked at 0. */
static bool has(uintptr_t bias, uintptr_t address, struct gmon_loaded *found)
{
	found->image =
		(struct gmon_image){ .memory = &gmon_own_memory, .code.low = bias, .bias = bias };
	if (address < bias)
		return false;
	gmon_image_complete(&found->image);
	return gmon_range_has(found->image.code, address);
}

/* 0 if the kernel gives none, and then getauxval sets errno, which is the host's. */
static uintptr_t vdso(void)
{
	int error_before = errno;
	uintptr_t header = getauxval(AT_SYSINFO_EHDR);

	errno = error_before;
	return header;
}

bool gmon_loader_find(uintptr_t address, struct gmon_loaded *found)
{
	found->name = "linux-vdso.so.1";
	if (has(vdso(), address, found))
		return true;
	for (const struct link_map *module = first_module();
	     module && gmon_all_readable((uintptr_t)module, sizeof(*module));
	     module = module->l_next)
		if (module->l_prev && has(module->l_addr, address, found)) {
			found->name = module->l_name;
			return true;
		}
	return false;
}

const char *gmon_error_text(int error)
{
	return strerror(error);
}
