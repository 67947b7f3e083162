/* SPDX-License-Identifier: MIT */
/* Files through raw system calls, at any size on any CPU.  A failure is a negated error number. */
#ifndef GMON_OS_FILE_H
#define GMON_OS_FILE_H

#include <fcntl.h>
#include <sys/stat.h>

#include "os/linux/kernel.h"

enum { GMON_USUAL_MODE = 0666 };

/* The descriptor closes at exec. */
int gmon_file_open(const char *path, int flags, mode_t mode);
int gmon_file_close(int fd);
int gmon_file_control(int fd, int command, long argument);
int gmon_file_rename(const char *from, const char *to);
void gmon_file_remove(const char *path);

/* It moves the file's position, and fails unless it gets all. */
bool gmon_file_read_at(int fd, uint64_t offset, void *bytes, size_t size);

bool gmon_stat(const char *path, int flags, gmon_file_status *status);
bool gmon_fstat(int fd, gmon_file_status *status);

#endif
