/* SPDX-License-Identifier: MIT */
/* Copies a file with its mode and times. */
#ifndef GMON_RUN_BASE_FILE_COPY_H
#define GMON_RUN_BASE_FILE_COPY_H

#include <stdbool.h>

/* The copy appears whole or not at all.  Fails with errno. */
bool file_copy(const char *from, const char *to);

#endif
