/* SPDX-License-Identifier: MIT */
/*
 * The tracer changes no return address, and knows a call by its *entry_sp*: the address of the
 * word below its caller's stack pointer.  Where a call pushes its return address, as on x86, that
 * is the stack pointer at the function's entry, and the word holds the return address.  On other
 * CPUs only some functions keep the return address there.
 */
#ifndef GMON_TRACE_STACKS_ENTRY_SP_H
#define GMON_TRACE_STACKS_ENTRY_SP_H

#include "arch.h"

/* Gives the entry_sp of the function that uses it. */
#define gmon_entry_sp() ((uintptr_t)__builtin_dwarf_cfa() - sizeof(uintptr_t))

/* Returns 0 on a CPU where the return address may be elsewhere. */
GMON_INLINE uintptr_t gmon_return_address_at(uintptr_t entry_sp)
{
	return GMON_CALL_PUSHES > 0 ? *(const uintptr_t *)entry_sp : 0;
}

#endif
