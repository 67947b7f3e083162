/* SPDX-License-Identifier: MIT */
/* The memory of this process, and the image of its first module. */
#ifndef GMON_OS_OWN_IMAGE_H
#define GMON_OS_OWN_IMAGE_H

#include "common/image.h"

/* It asks the system about each page before that is touched. */
extern GMON_HIDDEN const struct gmon_memory gmon_own_memory;

/* The first module.  The first call needs the control lock, and must not hold the record lock. */
const struct gmon_image *gmon_image(void);

/* The parts of the first module that hold code, by link-time address and in order of that. */
const struct gmon_range *gmon_image_code_parts(size_t *count);

/* False in a copy of the runtime that dlmopen has loaded, where the first module is a library. */
bool gmon_image_is_executable(void);

#endif
