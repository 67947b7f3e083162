/* SPDX-License-Identifier: MIT */
/* The memory for each module's stubs, within reach of its jumps. */
#ifndef GMON_RUN_AREAS_H
#define GMON_RUN_AREAS_H

#include <dlfcn.h>

#include "common/detours.h"
#include "common/elf/image.h"

struct area {
	struct gmon_detours detours;
	size_t size; /* 0 while it is unused */
	struct gmon_range module;
	struct area *next;
};

/*
 * For a module that is not patched; writable, within reach of the extent, and NULL if there is no
 * room.  It also frees the areas of modules that have gone.  Of a program with gaps between its
 * segments, the loader finds only one segment at a time.
 */
struct area *area_open(const struct dl_find_object *module, struct gmon_range extent, size_t size);
void area_close(struct area *area);

#endif
