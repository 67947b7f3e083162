/* SPDX-License-Identifier: MIT */
/* The names that glibc and the kernel use on x86-64. */
#ifndef GMON_SYSTEM_NAMES_H
#define GMON_SYSTEM_NAMES_H

/* The symbol versions under which gcc -pg binaries ask for the runtime. */
#define GMON_GLIBC_BASE "GLIBC_2.2.5"
#define GMON_GLIBC_MONCONTROL GMON_GLIBC_BASE
#define GMON_GLIBC_HOOKS(EACH)                                                                     \
	EACH(mcount, "GLIBC_2.2.5") EACH(_mcount, "GLIBC_2.2.5") EACH(__fentry__, "GLIBC_2.13")

/* The versions in which condition variables and posix_spawn got their present meanings. */
#define GMON_GLIBC_CONDITIONS "GLIBC_2.3.2"
#define GMON_GLIBC_SPAWN "GLIBC_2.15"

/*
 * The kernel's names of the cycle counter (empty if the runtime reads none), and of its
 * clock_gettime.
 */
#define GMON_CYCLES_SOURCE "tsc"
#define GMON_VDSO_CLOCK "__vdso_clock_gettime"

#endif
