/* SPDX-License-Identifier: MIT */
/* Finds the file of the running program, for the runtime and for gmon-run's agent. */
#ifndef GMON_LINUX_PROGRAM_PATH_H
#define GMON_LINUX_PROGRAM_PATH_H

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>

/* Whether the kernel was asked to run the loader, as in "ld.so ./prog", or a static program. */
bool gmon_program_lacks_interpreter(void);

/* The address is any that is mapped from the program's file.  Fails without /proc. */
bool gmon_program_path(char path[PATH_MAX], uintptr_t address);

/* The same for any mapped file, as the kernel spells it.  It is slower. */
bool gmon_mapped_file_path(char path[PATH_MAX], uintptr_t address);

#endif
