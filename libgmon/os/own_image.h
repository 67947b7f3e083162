/* SPDX-License-Identifier: MIT */
/* The memory of this process, and the image of its first module. */
#ifndef GMON_OS_OWN_IMAGE_H
#define GMON_OS_OWN_IMAGE_H

#include "common/elf/image.h"

/* It asks the system about each page before that is touched. */
extern GMON_HIDDEN const struct gmon_memory gmon_own_memory;

/* The first module.  The first call needs the control lock, and must not hold the record lock. */
const struct gmon_image *gmon_image(void);

/* False in a copy of the runtime that dlmopen has loaded, where the first module is a library. */
bool gmon_image_is_executable(void);

#endif
