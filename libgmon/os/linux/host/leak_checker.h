/* SPDX-License-Identifier: MIT */
/*
 * Shows LeakSanitizer a pointer of the host's that we hold in mapped memory, where it does not
 * look.  Both functions are ordinary, and do nothing without it.
 */
#ifndef GMON_OS_LINUX_HOST_LEAK_CHECKER_H
#define GMON_OS_LINUX_HOST_LEAK_CHECKER_H

#include <stddef.h>

__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);
__attribute__((weak)) void __lsan_unregister_root_region(const void *start, size_t size);

static inline void gmon_leak_checker_watch(void *const *pointer)
{
	if (__lsan_register_root_region)
		__lsan_register_root_region(pointer, sizeof(*pointer));
}

static inline void gmon_leak_checker_unwatch(void *const *pointer)
{
	if (__lsan_unregister_root_region)
		__lsan_unregister_root_region(pointer, sizeof(*pointer));
}

#endif
