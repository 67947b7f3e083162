/* SPDX-License-Identifier: MIT */
#include "os/loader.h"

#include "os/process.h"
#include <dlfcn.h>
#include <link.h>
#include <string.h>

#include "os/own_image.h"

const bool gmon_loader_unloads = true;

bool gmon_loader_find(uintptr_t address, struct gmon_loaded *found)
{
	struct dl_find_object object;

	if (_dl_find_object((void *)address, &object))
		return false;
	*found = (struct gmon_loaded){
		.image.memory = &gmon_own_memory,
		.image.code = { (uintptr_t)object.dlfo_map_start, (uintptr_t)object.dlfo_map_end },
		.image.bias = object.dlfo_link_map->l_addr,
		.image.unwind_table = (uintptr_t)object.dlfo_eh_frame,
		.name = object.dlfo_link_map->l_name,
	};
	return true;
}

const char *gmon_error_text(int error)
{
	return strerrordesc_np(error);
}
