/* SPDX-License-Identifier: MIT */
/* For a CPU on which the runtime does not speak to Valgrind. */
#ifndef GMON_NO_VALGRIND_H
#define GMON_NO_VALGRIND_H

GMON_INLINE uintptr_t gmon_valgrind_request(uintptr_t request, uintptr_t first, uintptr_t second)
{
	(void)request;
	(void)first;
	(void)second;
	return 0;
}

#endif
