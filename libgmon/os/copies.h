/* SPDX-License-Identifier: MIT */
/*
 * The runtime is installed as several libraries that differ in their exports, so a process can
 * hold more than one copy.  The first in the loader's search order does the work.  Any other is
 * a spare, which passes every call on.
 */
#ifndef GMON_OS_COPIES_H
#define GMON_OS_COPIES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "sample/profil.h"

struct sigaction;

/* What a spare asks of the first copy.  Members may only be added at the end. */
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

/* Those of the first copy, because the loader binds this name to that one. */
const struct gmon_api *gmon_first_copy(void);

bool gmon_is_spare_copy(void);

#endif
