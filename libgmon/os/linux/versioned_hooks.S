/* SPDX-License-Identifier: MIT */
/* The library's copy of the hooks.  Binaries built with gcc -pg ask for them by glibc's versions. */
#include "hooks.S"
#include "system_names.h"

.macro also_as_glibc name, version
	.globl	gmon_glibc_\name
	.type	gmon_glibc_\name, %function
	.set	gmon_glibc_\name, \name
	.symver	gmon_glibc_\name, \name\()@\version
.endm

#ifdef PIC
#define ALSO_AS_GLIBC(name, version) also_as_glibc name, version;
	GMON_GLIBC_HOOKS(ALSO_AS_GLIBC)
#endif
