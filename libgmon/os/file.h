/* SPDX-License-Identifier: MIT */
/*
 * Files of any size, without libc, where the host may have put an open or a close of its own.
 * Descriptors close at exec.  Functions that open a file return a descriptor or a negated error
 * number, and the others that return an int give 0 or an error number.
 */
#ifndef GMON_OS_FILE_H
#define GMON_OS_FILE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct gmon_file_status {
	enum { GMON_FILE_REGULAR, GMON_FILE_LINK, GMON_FILE_OTHER } kind;
	uint64_t size;
	uint64_t modified_ns; /* since 1970 */
};

/* These fail if there is no such file. */
bool gmon_file_status(int fd, struct gmon_file_status *status);
bool gmon_path_status(const char *path, bool follows_link, struct gmon_file_status *status);

/* Whether the path leads to the device that discards all that is written to it. */
bool gmon_path_is_null_device(const char *path);

/* The directory is left empty if it has no name, as when it was removed. */
void gmon_current_directory(char directory[PATH_MAX]);

/* Copies the path of an open file into zeroed room, as far as it is known and fits. */
void gmon_file_path(int fd, char *path, size_t size);

/* Opening never waits, as it might for a pipe. */
int gmon_file_open_to_read(const char *path);

/* Opens a new file for writing.  Fails with EEXIST if the name is taken. */
int gmon_file_create(const char *path);
int gmon_file_close(int fd);

/* Renaming replaces any file at the new path.  Linking gives a file a second name. */
int gmon_file_rename(const char *from, const char *to);
int gmon_file_link(const char *from, const char *to);
void gmon_file_remove(const char *path);

/* Fails unless it gets all the bytes. */
bool gmon_file_read_at(int fd, uint64_t offset, void *bytes, size_t size);
int gmon_file_truncate(int fd, uint64_t size);

/*
 * Writes all the bytes.  Signals must be blocked, as they are under the record lock: a write can
 * raise one that would end the host, and this takes it back.
 */
int gmon_write_at(int fd, uint64_t offset, const void *bytes, size_t size);

/*
 * Puts a shared mapping of a part of the file in the place of the pages, which stay as they were
 * after a failure.  While the mapping lasts, readers of the file can tell that the process runs.
 */
int gmon_file_map_over(int fd, uint64_t offset, void *pages, size_t size);

/* Notes which file standard error is, before the host can close it.  Repeats do nothing. */
void gmon_error_output_note(void);

/*
 * Writes to standard error, with signals blocked.  Fails without writing if the host has closed
 * that, and may now have its own data open under the same descriptor.
 */
bool gmon_error_output_write(const char *text, size_t size);

#endif
