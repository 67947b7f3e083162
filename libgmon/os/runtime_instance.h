/* SPDX-License-Identifier: MIT */
/*
 * The runtime is installed as several libraries that differ in their exports, so a process can
 * hold more than one copy.  The first in the loader's search order does the work.  Any other is
 * a spare, which passes every call on.
 */
#ifndef GMON_OS_RUNTIME_INSTANCE_H
#define GMON_OS_RUNTIME_INSTANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/annotate.h"
#include "common/range.h"

/* A system without signals leaves this incomplete. */
struct sigaction;

/* The arguments of profil(3). */
struct gmon_profil_buffer {
	unsigned short *bins;
	size_t size_bytes;
	uintptr_t offset;
	unsigned scale; /* 65536 is one bin for two bytes of code */
};

/* What a spare asks of the first copy, which may be older.  Add members only at the end. */
struct gmon_api {
	void (*open)(struct gmon_range range);
	void (*pause)(bool paused);
	void (*close)(void);
	void (*select)(struct gmon_range range);
	void (*profil)(const struct gmon_profil_buffer *buffer);
	void (*pause_trace)(bool paused);
	void (*mark_trace)(const char *text, uintptr_t slot);
	int (*change_action)(int number, const struct sigaction *action,
			     struct sigaction *previous);
};

/* The calls of this copy, which collectors.c lists. */
extern GMON_HIDDEN const struct gmon_api gmon_own_api;

/* The calls of the first copy.  Every copy exports this name, and the loader binds the first. */
const struct gmon_api *gmon_first_copy(void);

static inline bool gmon_is_spare_copy(void)
{
	return gmon_first_copy() != &gmon_own_api;
}

/* What the system's wrapper of sigaction does in the first copy. */
int gmon_change_signal_action(int number, const struct sigaction *action,
			      struct sigaction *previous);

#endif
