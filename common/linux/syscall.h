/* SPDX-License-Identifier: MIT */
/*
 * Raw system calls of Linux, for code that must not enter libc.  They return a negated error
 * number on failure, and leave errno alone.
 */
#ifndef GMON_LINUX_SYSCALL_H
#define GMON_LINUX_SYSCALL_H

#include <stdbool.h>
#include <sys/syscall.h>

#include "common/annotate.h"

#if defined __x86_64__
GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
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
#elif defined __aarch64__
GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
	register long x0 __asm__("x0") = a, x1 __asm__("x1") = b, x2 __asm__("x2") = c;
	register long x3 __asm__("x3") = d, x4 __asm__("x4") = e, x5 __asm__("x5") = f;
	register long x8 __asm__("x8") = number;

	__asm__ volatile("svc 0"
			 : "+r"(x0)
			 : "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5), "r"(x8)
			 : "memory");
	return x0;
}
#elif defined __arm__
/* The number goes in r7, which Thumb code may have as its frame register. */
GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
	register long r0 __asm__("r0") = a, r1 __asm__("r1") = b, r2 __asm__("r2") = c;
	register long r3 __asm__("r3") = d, r4 __asm__("r4") = e, r5 __asm__("r5") = f;

	__asm__ volatile("mov ip, r7; mov r7, %1; svc 0; mov r7, ip"
			 : "+r"(r0)
			 : "r"(number), "r"(r1), "r"(r2), "r"(r3), "r"(r4), "r"(r5)
			 : "ip", "memory");
	return r0;
}
#elif defined __i386__
/* The last argument goes in %ebp, which the compiler cannot be asked for. */
GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
	const long rest[] = { number, f };
	long result = (long)rest;

	__asm__ volatile("push %%ebp; mov 4(%%eax), %%ebp; mov (%%eax), %%eax; int $0x80; pop %%ebp"
			 : "+a"(result)
			 : "b"(a), "c"(b), "d"(c), "S"(d), "D"(e)
			 : "memory");
	return result;
}
#elif defined __riscv
GMON_INLINE long gmon_syscall6(long number, long a, long b, long c, long d, long e, long f)
{
	register long a0 __asm__("a0") = a, a1 __asm__("a1") = b, a2 __asm__("a2") = c;
	register long a3 __asm__("a3") = d, a4 __asm__("a4") = e, a5 __asm__("a5") = f;
	register long a7 __asm__("a7") = number;

	__asm__ volatile("ecall"
			 : "+r"(a0)
			 : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7)
			 : "memory");
	return a0;
}

/* RISC-V has only the newer call, whose flags stay 0. */
#define SYS_renameat SYS_renameat2
#endif

#define GMON_SYSCALL(name, a, b, c, d)                                                             \
	gmon_syscall6(SYS_##name, (long)(a), (long)(b), (long)(c), (long)(d), 0, 0)

/* Tells an error from the result of a call that may return an address. */
GMON_INLINE bool gmon_syscall_failed(long result)
{
	enum { LARGEST_ERROR_NUMBER = 4095 };

	return result < 0 && result >= -LARGEST_ERROR_NUMBER;
}

#endif
