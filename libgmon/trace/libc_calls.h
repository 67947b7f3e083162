/* SPDX-License-Identifier: MIT */
/* Between the runtime and the wrappers of libc in libgmon-calls, which ship together. */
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
	const char *name; /* one address for each wrapper */
	enum gmon_libc_group group;
	uintptr_t slot; /* of the wrapper's return address */
	/* What it is about: at most one of these. */
	const char *path; /* may be any pointer at all */
	int fd_plus_one;
	const void *lock;
};

/* Both keep errno.  The second is called only if the first returns true. */
bool gmon_libc_enter(const struct gmon_libc_call *call);
void gmon_libc_leave(const struct gmon_libc_call *call);

/* The wrappers' library tells that it is in front of libc. */
void gmon_libc_attach(void);
bool gmon_libc_has_wrappers(void);

#endif
