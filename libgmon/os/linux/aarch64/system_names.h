/* SPDX-License-Identifier: MIT */
/* The names that glibc and the kernel use on AArch64; x86_64/ explains each item. */
#ifndef GMON_SYSTEM_NAMES_H
#define GMON_SYSTEM_NAMES_H

#define GMON_GLIBC_BASE "GLIBC_2.17"
#define GMON_GLIBC_MONCONTROL GMON_GLIBC_BASE
#define GMON_GLIBC_HOOKS(EACH) EACH(_mcount, "GLIBC_2.18")
#define GMON_GLIBC_CONDITIONS GMON_GLIBC_BASE
#define GMON_GLIBC_SPAWN GMON_GLIBC_BASE
#define GMON_VDSO_CLOCK "__kernel_clock_gettime"
#define GMON_CYCLES_SOURCE ""

#endif
