/* SPDX-License-Identifier: MIT */
/* What a reader needs to find a module's file again.  All of it needs the record lock. */
#ifndef GMON_RECORD_MODULE_FILE_H
#define GMON_RECORD_MODULE_FILE_H

#include <limits.h>

#include "common/format/record.h"
#include "common/image.h"

struct gmon_module_file {
	struct gmon_module_chunk chunk;
	char path[PATH_MAX];
	size_t size; /* of the two above, up to the end of the path */
	const char *readable_path; /* that one, or a descriptor's that still leads to the file */
};

/* The name is the loader's, or NULL for the executable.  The result lasts until the next call. */
const struct gmon_module_file *gmon_module_file_describe(const struct gmon_image *image,
							 const char *name);

/* Whether a chunk, whose name and addresses are known to match, is of the same build. */
bool gmon_module_file_is(const struct gmon_module_file *file,
			 const struct gmon_module_chunk *chunk);

#endif
