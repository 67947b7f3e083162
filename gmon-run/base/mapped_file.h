/* SPDX-License-Identifier: MIT */
/* A file that is mapped for reading, with a view of it as ELF. */
#ifndef GMON_RUN_BASE_MAPPED_FILE_H
#define GMON_RUN_BASE_MAPPED_FILE_H

#include "common/elf/elf.h"

/* All zero is closed.  It points into itself, so it must not be copied. */
struct mapped_file {
	struct gmon_buffer content;
	struct gmon_elf elf; /* empty unless the file is for the CPU and word size of gmon-run */
};

/* Fails, with errno, only if the file cannot be read. */
bool mapped_file_open(struct mapped_file *file, const char *path);
void mapped_file_fini(struct mapped_file *file);

#endif
