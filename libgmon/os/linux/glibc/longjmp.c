/* SPDX-License-Identifier: MIT */
/*
 * With _FORTIFY_SOURCE, glibc aborts a jump to a lower address unless the kernel says that it
 * leaves an alternate stack.  The kernel knows only ours, so it cannot say so of the host's.
 */
#undef _FORTIFY_SOURCE
#include <setjmp.h>

#include "common/annotate.h"
#include "os/linux/host/next.h"
#include "os/linux/host/signal_stack.h"

__typeof__(siglongjmp) __longjmp_chk;

GMON_EXPORT void __longjmp_chk(sigjmp_buf place, int value)
{
	if (gmon_next()->__longjmp_chk && !gmon_signal_stack_is_on_hosts())
		gmon_next()->__longjmp_chk(place, value);
	siglongjmp(place, value);
}
