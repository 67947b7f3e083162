/* SPDX-License-Identifier: MIT */
/* The modules that the system's loader has mapped: the executable and its libraries. */
#ifndef GMON_OS_LOADER_H
#define GMON_OS_LOADER_H

#include <limits.h>

#include "common/format/record.h"
#include "common/image.h"

/* A module as the loader describes it.  The image's build id is not filled in. */
struct gmon_loaded {
	struct gmon_image image;
	const char *name; /* empty for the executable */
};

/* Finds the module at an address.  It takes no lock, so a sample may interrupt the loader. */
bool gmon_loader_find(uintptr_t address, struct gmon_loaded *found);

/* Fills in the rest of such an image, which takes longer than finding it. */
void gmon_loader_complete(struct gmon_image *image);

/* Whether the host can unload a library.  With musl it cannot. */
extern const bool gmon_loader_unloads;

/* Tells the system's libraries and the runtime's own from those of the program. */
enum gmon_module_role gmon_loader_role(struct gmon_range range, const char *name);

/* Finds the absolute path of the executable, given an address in it. */
bool gmon_loader_executable_path(char path[PATH_MAX], uintptr_t address);

/* The address at which the executable starts to run. */
uintptr_t gmon_loader_entry_point(void);

/*
 * Ordinary.  Loads a library for good, and finds a symbol in it.  Returns NULL, or what is wrong.
 */
const char *gmon_loader_open(const char *path, const char *name, void **symbol);

#endif
