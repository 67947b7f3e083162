/* SPDX-License-Identifier: MIT */
/* The memory for each module's stubs, within reach of its jumps. */
#ifndef GMON_RUN_AGENT_STUB_MEMORY_H
#define GMON_RUN_AGENT_STUB_MEMORY_H

#include <dlfcn.h>

#include "common/agent/detours.h"
#include "common/range.h"

/* The block of one module.  Once the module has gone, the next one reuses the structure. */
struct stub_memory {
	struct gmon_detours detours;
	size_t size; /* 0 while it is unused */
	struct gmon_range module;
	struct stub_memory *next;
};

/*
 * Returns a writable block within a jump's reach of the whole extent, or NULL if there is no room.
 * It also frees the blocks of modules that have gone.  The extent is given apart from the module,
 * as the loader reports only one segment of a program that has gaps between its segments.
 */
struct stub_memory *stub_memory_open(const struct dl_find_object *module, struct gmon_range extent,
				     size_t size);
void stub_memory_close(struct stub_memory *block);

#endif
