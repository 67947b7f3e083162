/* SPDX-License-Identifier: MIT */
/* The names that glibc and the kernel use on i386; x86_64/ explains each item. */
#ifndef GMON_SYSTEM_NAMES_H
#define GMON_SYSTEM_NAMES_H

#define GMON_GLIBC_BASE "GLIBC_2.0"
#define GMON_GLIBC_MONCONTROL "GLIBC_2.2"
#define GMON_GLIBC_HOOKS(EACH)                                                                     \
	EACH(mcount, "GLIBC_2.0") EACH(_mcount, "GLIBC_2.0") EACH(__fentry__, "GLIBC_2.13")
#define GMON_GLIBC_CONDITIONS "GLIBC_2.3.2"
#define GMON_GLIBC_SPAWN "GLIBC_2.15"
#define GMON_CYCLES_SOURCE "tsc"
#define GMON_VDSO_CLOCK "__vdso_clock_gettime"

#endif
