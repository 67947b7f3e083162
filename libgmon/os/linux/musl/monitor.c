/* SPDX-License-Identifier: MIT */
/*
 * Linked into a module that calls monitor.  musl's loader knows no versions, so the flag's
 * runtime could not export that name without taking it from every plugin.
 */
#include <mon.h>

#include "common/annotate.h"

__typeof__(monitor) gmon_monitor;

GMON_HIDDEN void monitor(int (*low)(void), int (*high)(void), WORD *buffer, size_t size,
			 size_t nfunc)
{
	gmon_monitor(low, high, buffer, size, nfunc);
}
