/* SPDX-License-Identifier: MIT */
/* Further names of the functions of api.c, which includes this at its end. */
#ifndef GMON_OS_LINUX_API_ALIASES_H
#define GMON_OS_LINUX_API_ALIASES_H

#include "system_names.h"

#ifndef __GLIBC__
/* For musl/monitor.c. */
GMON_EXPORT __typeof__(monitor) gmon_monitor __attribute__((alias("monitor")));
#endif

#ifdef PIC
/*
 * Binaries built with gcc -pg ask for these under glibc's version.  The alias is not weak, or
 * the linker would take the function for a mere spelling of it.
 */
#define ALSO_AS_GLIBC(name, function, version)                                                     \
	__typeof__(name) gmon_glibc_##name                                                         \
		__attribute__((visibility("default"), alias(#function)));                          \
	__asm__(".symver gmon_glibc_" #name ", " #name "@" version)

ALSO_AS_GLIBC(monstartup, monstartup, GMON_GLIBC_BASE);
ALSO_AS_GLIBC(__monstartup, monstartup, GMON_GLIBC_BASE);
ALSO_AS_GLIBC(moncontrol, moncontrol, GMON_GLIBC_MONCONTROL);
ALSO_AS_GLIBC(_mcleanup, _mcleanup, GMON_GLIBC_BASE);
ALSO_AS_GLIBC(profil, profil, GMON_GLIBC_BASE);
#endif

#endif
