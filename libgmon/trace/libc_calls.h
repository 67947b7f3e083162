/* SPDX-License-Identifier: MIT */
/* What the wrappers of libc in libgmon-calls tell the tracer.  The two are installed together. */
#ifndef GMON_LIBC_CALLS_H
#define GMON_LIBC_CALLS_H

#include <stdbool.h>
#include <stdint.h>

enum gmon_libc_group {
	GMON_LIBC_FILE = 1 << 0,
	GMON_LIBC_PROCESS = 1 << 1,
	GMON_LIBC_SLEEP = 1 << 2,
	GMON_LIBC_LOCK = 1 << 3,
};

struct gmon_libc_call {
	const char *name; /* its address stands for the wrapper's site */
	enum gmon_libc_group group;
	uintptr_t entry_sp; /* the wrapper's own */
	/* At most one of these is set, and is the call's subject. */
	const char *path; /* may be any pointer at all */
	int fd_plus_one;
	const void *lock;
};

/* Both keep errno.  The second is called only if the first returns true. */
bool gmon_libc_enter(const struct gmon_libc_call *call);
void gmon_libc_leave(const struct gmon_libc_call *call);

/* The wrappers' library calls the first if the program's calls of libc reach it. */
void gmon_libc_attach(void);
bool gmon_libc_has_wrappers(void);

#endif
