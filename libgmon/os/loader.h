/* SPDX-License-Identifier: MIT */
/* What differs between C libraries; each has a folder under libc/. */
#ifndef GMON_OS_LOADER_H
#define GMON_OS_LOADER_H

#include "common/elf/image.h"

/* A module as the loader has it.  Its build id is not filled in. */
struct gmon_loaded {
	struct gmon_image image;
	const char *name; /* empty for the executable */
};

/* It takes no lock. */
bool gmon_loader_find(uintptr_t address, struct gmon_loaded *found);

/* Whether dlclose can make a module go. */
extern const bool gmon_loader_unloads;

/* Not translated, and within libc's own image. */
const char *gmon_error_text(int error);

#endif
