/* SPDX-License-Identifier: MIT */
/* What the portable runtime needs to know about x86-64. */
#ifndef GMON_ARCH_H
#define GMON_ARCH_H

/* The symbol versions under which gcc -pg binaries ask for the runtime. */
#define GMON_GLIBC_BASE "GLIBC_2.2.5"

#include <stdint.h>
#include <ucontext.h>

/* Returns a negated error number on failure, and leaves errno alone. */
static inline __attribute__((always_inline)) long gmon_syscall6(long number, long a, long b, long c,
								long d, long e, long f)
{
	register long r10 __asm__("r10") = d;
	register long r8 __asm__("r8") = e;
	register long r9 __asm__("r9") = f;

	__asm__ volatile("syscall"
			 : "+a"(number)
			 : "D"(a), "S"(b), "d"(c), "r"(r10), "r"(r8), "r"(r9)
			 : "rcx", "r11", "memory");
	return number;
}

static inline uintptr_t gmon_thread_pointer(void)
{
	uintptr_t pointer;

	__asm__("mov %%fs:0, %0" : "=r"(pointer));
	return pointer;
}

static inline uintptr_t gmon_context_pc(const ucontext_t *context)
{
	return (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
}

#endif
