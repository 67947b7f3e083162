/* SPDX-License-Identifier: MIT */
/*
 * Where the files go.  Those that fill in a path fail when it does not fit.
 * All of it needs the record lock.
 */
#ifndef GMON_RECORD_PATHS_H
#define GMON_RECORD_PATHS_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Notes the starting directory; repeats do nothing. */
void gmon_paths_init(void);

/* From now on the names have this process's id in them. */
void gmon_paths_enter_child(void);

/* Whether GMON_OUT is /dev/null. */
bool gmon_paths_lead_nowhere(void);

/* Before a save: gives a child other names if an earlier child of the run had the same id. */
void gmon_paths_claim(uint64_t run_start_ns);

/* The path of gmon.out as GMON_OUT gives it, and so perhaps relative. */
bool gmon_path_of_profile(char path[PATH_MAX]);

/* These take a relative path to start in the starting, or the current, directory. */
bool gmon_path_from_start(char absolute[PATH_MAX], const char *path);
bool gmon_path_from_here(char absolute[PATH_MAX], const char *path);

/* The length of the starting directory and a slash if the path begins so, or 0.  Needs no lock. */
size_t gmon_path_start_length(const char *path);

/* The path of the final record that goes with a gmon.out. */
bool gmon_path_of_record(char path[PATH_MAX], const char *profile);

/* These make up a new name at each call.  A temporary file lies beside its final one. */
bool gmon_path_of_live_file(char path[PATH_MAX]);
bool gmon_path_of_temporary(char path[PATH_MAX], const char *final);

#endif
