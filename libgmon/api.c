/* SPDX-License-Identifier: MIT */
/* The calls of programs, which go to the first copy of the runtime; see os/runtime_instance.h. */
#include <gmon.h>
#include <mon.h>

#include "arch.h"
#include "os/runtime_instance.h"

static struct gmon_range range_of(uintptr_t low, uintptr_t high)
{
	return (struct gmon_range){ gmon_code_address(low),
				    high == UINTPTR_MAX ? high : gmon_code_address(high) };
}

GMON_EXPORT const struct gmon_api *gmon_first_copy(void)
{
	return &gmon_own_api;
}

GMON_EXPORT void monstartup(unsigned long low, unsigned long high)
{
	gmon_first_copy()->open(range_of(low, high));
}

GMON_EXPORT __typeof__(monstartup) __monstartup __attribute__((alias("monstartup")));

GMON_EXPORT void moncontrol(int on)
{
	gmon_first_copy()->pause(!on);
}

GMON_EXPORT void _mcleanup(void)
{
	gmon_first_copy()->close();
}

GMON_EXPORT void monitor(int (*low)(void), int (*high)(void), WORD *buffer, size_t size,
			 size_t nfunc)
{
	(void)buffer;
	(void)size;
	(void)nfunc;
	gmon_first_copy()->select(range_of((uintptr_t)low, (uintptr_t)high));
}

GMON_EXPORT int profil(unsigned short *bins, size_t size_bytes, size_t offset, unsigned int scale)
{
	gmon_first_copy()->profil(&(struct gmon_profil_buffer){ bins, size_bytes, offset, scale });
	return 0;
}

/* A system may export these under further names, and an alias must be in its function's file. */
#include "api_aliases.h"
