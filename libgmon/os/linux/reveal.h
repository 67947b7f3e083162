/* SPDX-License-Identifier: MIT */
/*
 * The library that gmon-run preloads starts with hidden versions of the control calls, so that a
 * library keeps its own function or variable of such a name.  But dlsym then finds libc's, which
 * does not control our profile.
 */
#ifndef GMON_OS_LINUX_REVEAL_H
#define GMON_OS_LINUX_REVEAL_H

#include "common/annotate.h"

/*
 * Shows each of those names that no module has before libc.  That takes nothing from a later
 * module, which would lose the name to libc.  Ordinary, and NULL in the other libraries.
 */
GMON_HIDDEN __attribute__((weak)) void gmon_reveal_names(void);

#endif
