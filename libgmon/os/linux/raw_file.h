/* SPDX-License-Identifier: MIT */
/* Files with the flags and structures of Linux, for what os/file.h does not cover. */
#ifndef GMON_OS_LINUX_RAW_FILE_H
#define GMON_OS_LINUX_RAW_FILE_H

#include <fcntl.h>
#include <sys/stat.h>

#include "os/linux/kernel.h"

/* As open and fcntl, but a failure is a negated error number.  The descriptor closes at exec. */
int gmon_file_open(const char *path, int flags, mode_t mode);
int gmon_file_control(int fd, int command, long argument);

bool gmon_stat(const char *path, int flags, gmon_kernel_stat *status);
bool gmon_fstat(int fd, gmon_kernel_stat *status);

/* Reads the start of a small file, such as one in /proc.  Returns the length, or 0 or less. */
long gmon_file_read_start(const char *path, char *text, size_t size);

#endif
