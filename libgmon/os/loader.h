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

/* A path that opens the running executable, even if that has no name left. */
extern const char gmon_loader_running_file[];

/* What a library's path says of its file.  The later ones are less likely to stay. */
enum gmon_library_place {
	GMON_PLACE_SYSTEM,
	GMON_PLACE_OTHER,
	GMON_PLACE_TEMPORARY,
	GMON_PLACE_DESCRIPTOR, /* such as /proc/self/fd/3 */
};

enum gmon_library_place gmon_loader_place(const char *path);

/*
 * For a library that was loaded through a descriptor: gives the name that the system has for the
 * file at the address, or else that of the descriptor.  Returns whether the descriptor still leads
 * to that file.  It needs the record lock.
 */
bool gmon_loader_follow_descriptor(char path[PATH_MAX], const char *descriptor, uintptr_t address);

/* The address at which the executable starts to run. */
uintptr_t gmon_loader_entry_point(void);

/*
 * Ordinary.  Loads a library for good, and finds a symbol in it.  Returns NULL, or what is wrong.
 */
const char *gmon_loader_open(const char *path, const char *name, void **symbol);

#endif
