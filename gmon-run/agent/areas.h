/* SPDX-License-Identifier: MIT */
/* The memory for each module's stubs, within reach of its jumps. */
#ifndef GMON_RUN_AREAS_H
#define GMON_RUN_AREAS_H

#include <dlfcn.h>

#include "detours.h"
#include "image.h"

struct area {
	struct gmon_detours detours;
	size_t size; /* 0 while it is unused */
	struct gmon_range module;
	struct area *next;
};

/*
 * For a module that is not patched; writable, and NULL if there is no room.
 * It also frees the areas of modules that have gone.
 */
struct area *area_open(const struct dl_find_object *module, size_t size);
void area_close(struct area *area);

#endif
