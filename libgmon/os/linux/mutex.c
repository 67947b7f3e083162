/* SPDX-License-Identifier: MIT */
#include "os/mutex.h"

#include <stdatomic.h>

#include "os/linux/kernel.h"

enum { FREE, HELD, AWAITED };
enum { FUTEX_WAIT_PRIVATE = 128, FUTEX_WAKE_PRIVATE };

GMON_HOOK_PATH void gmon_mutex_take(gmon_mutex *mutex)
{
	int expected = FREE;

	if (atomic_compare_exchange_strong(mutex, &expected, HELD))
		return;
	while (atomic_exchange(mutex, AWAITED) != FREE)
		GMON_SYSCALL(futex, mutex, FUTEX_WAIT_PRIVATE, AWAITED, 0);
}

GMON_HOOK_PATH void gmon_mutex_release(gmon_mutex *mutex)
{
	if (atomic_exchange(mutex, FREE) == AWAITED)
		GMON_SYSCALL(futex, mutex, FUTEX_WAKE_PRIVATE, 1, 0);
}
