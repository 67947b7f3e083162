/* SPDX-License-Identifier: MIT */
/* The process that the runtime lives in. */
#ifndef GMON_OS_PROCESS_H
#define GMON_OS_PROCESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Ordinary.  Once, as the runtime starts: arranges for the events of os/events.h. */
void gmon_process_start(void);

/* Looks up what os/ needs from the loader, which may wait.  Call it before the record lock. */
void gmon_process_prepare(void);

/*
 * Ordinary.  For a process that gmon-run has launched: has the function called at exit, after all
 * destructors, and lets dlsym find the runtime's calls.  Fails if the function will not be called.
 */
bool gmon_process_launched(void (*at_exit)(void *unused));

/* Hook path.  The id of the process that the runtime's state belongs to. */
int gmon_process_id(void);

/*
 * Hook path.  Whether the caller is that process.  It is not in a child of vfork or clone, of which
 * the runtime is not told.  Such a child sees its parent's state and must not change it.
 */
bool gmon_process_is_owner(void);

/* Hook path.  In the child of a fork, declares that the runtime's state is now the child's. */
void gmon_process_claim(void);

/* Whether the caller may be killed for a system call that the host would not have made. */
bool gmon_process_is_sandboxed(void);

/* Hook path.  Differs at each call, also between processes of two hosts or containers. */
uint64_t gmon_unique_number(void);

/* The CPU time of the children that the process has waited for. */
uint64_t gmon_children_cpu_ns(void);

/* Copies the machine's name into zeroed room, as far as it fits. */
void gmon_host_name(char *name, size_t size);

/* The name that the program was started under, which may be a path. */
const char *gmon_program_name(void);

/* Describes an error number, in English. */
const char *gmon_error_text(int error);

#endif
