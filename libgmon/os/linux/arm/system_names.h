/* SPDX-License-Identifier: MIT */
/* The names that glibc and the kernel use on 32-bit ARM; x86_64/ explains each item. */
#ifndef GMON_SYSTEM_NAMES_H
#define GMON_SYSTEM_NAMES_H

#define GMON_GLIBC_BASE "GLIBC_2.4"
#define GMON_GLIBC_MONCONTROL GMON_GLIBC_BASE
#define GMON_GLIBC_HOOKS(EACH) EACH(__gnu_mcount_nc, "GLIBC_2.8")
#define GMON_GLIBC_CONDITIONS GMON_GLIBC_BASE
#define GMON_GLIBC_SPAWN "GLIBC_2.15"
#define GMON_VDSO_CLOCK "__vdso_clock_gettime"
#define GMON_CYCLES_SOURCE ""

#endif
