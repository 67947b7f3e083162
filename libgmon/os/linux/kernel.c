/* SPDX-License-Identifier: MIT */
#include "os/linux/kernel.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "common/annotate.h"
#include "common/format/gmon_out.h"
#include "os/valgrind.h"

enum { LARGEST_ERROR_NUMBER = 4095 };

static _Atomic int owner_pid;

GMON_HOOK_PATH bool gmon_syscall_failed(long result)
{
	return result < 0 && result >= -LARGEST_ERROR_NUMBER;
}

GMON_HOOK_PATH uint64_t gmon_nanoseconds(gmon_timespec time)
{
	return (uint64_t)time.tv_sec * GMON_NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

GMON_HOOK_PATH uint64_t gmon_clock_ns(clockid_t clock)
{
	gmon_timespec now;

	now.tv_sec = 0;
	now.tv_nsec = 0;
	GMON_SYSCALL(clock_gettime, clock, &now, 0, 0);
	return gmon_nanoseconds(now);
}

GMON_HOOK_PATH uint64_t gmon_unique_number(void)
{
	static _Atomic uint64_t drawn;
	uint64_t now = gmon_clock_ns(CLOCK_REALTIME);

	return gmon_mix(gmon_mix(gmon_mix(now) + (uint64_t)gmon_process_id()) +
			gmon_mix((uintptr_t)__builtin_thread_pointer()) + drawn++);
}

GMON_HOOK_PATH static bool can_be_copied(uintptr_t address)
{
	uint64_t copy;
	struct iovec to = { &copy, sizeof(copy) }, from = { (void *)address, sizeof(copy) };

	return gmon_syscall6(SYS_process_vm_readv, GMON_SYSCALL(gettid, 0, 0, 0, 0), (long)&to, 1,
			     (long)&from, 1, 0) == sizeof(copy);
}

/*
 * The kernel reads the set before it finds that the request makes no sense.  Valgrind prints a
 * line for each such request, which nothing can mute.
 */
GMON_HOOK_PATH bool gmon_is_readable(uintptr_t address)
{
	if (gmon_valgrind_is_running())
		return can_be_copied(address);
	return address &&
	       GMON_SYSCALL(rt_sigprocmask, -1, address, 0, sizeof(gmon_sigset)) == -EINVAL;
}

/* The kernel compares the word before it moves a futex's waiters, of which we ask for none. */
GMON_HOOK_PATH bool gmon_word_still_holds(uintptr_t address, uintptr_t value)
{
	enum { FUTEX_CMP_REQUEUE_PRIVATE = 132 };
	static int unused;

	if (gmon_valgrind_is_running())
		return can_be_copied(address) && *(const uintptr_t *)address == value;
	return !gmon_syscall6(SYS_futex, (long)address, FUTEX_CMP_REQUEUE_PRIVATE, 0, 0,
			      (long)&unused, (long)value);
}

GMON_HOOK_PATH bool gmon_all_readable(uintptr_t start, size_t size)
{
	for (uintptr_t page = start - start % GMON_PAGE_SIZE; page < start + size;
	     page += GMON_PAGE_SIZE)
		if (!gmon_is_readable(page))
			return false;
	return true;
}

GMON_HOOK_PATH long gmon_map(void *start, size_t size, int rights, int flags, int fd,
			     uint64_t offset)
{
	long result = gmon_sys_mmap((long)start, (long)size, rights, flags, fd, offset);

	if (!gmon_syscall_failed(result))
		gmon_valgrind_ignore_races((void *)result, size);
	return result;
}

GMON_HOOK_PATH void *gmon_pages_map(size_t size)
{
	long result = gmon_map(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
			       0);

	return gmon_syscall_failed(result) ? NULL : (void *)result;
}

GMON_HOOK_PATH void gmon_pages_unmap(void *pages, size_t size)
{
	GMON_SYSCALL(munmap, pages, size, 0, 0);
}

GMON_HOOK_PATH void *gmon_stack_map(size_t size)
{
	enum { GUARD_SIZE = 64 * 1024 };
	char *guard = gmon_pages_map(GUARD_SIZE + size);

	if (!guard)
		return NULL;
	GMON_SYSCALL(mprotect, guard, GUARD_SIZE, PROT_NONE, 0);
	return guard + GUARD_SIZE;
}

GMON_HOOK_PATH gmon_sigset gmon_signals_block(void)
{
	/* A fault that is blocked kills, where the host might have mended it. */
	gmon_sigset blocked = ~(GMON_SIGNAL_BIT(SIGSEGV) | GMON_SIGNAL_BIT(SIGBUS) |
				GMON_SIGNAL_BIT(SIGSYS) | GMON_SIGNAL_BIT(SIGTRAP));
	gmon_sigset previous = 0;

	GMON_SYSCALL(rt_sigprocmask, SIG_BLOCK, &blocked, &previous, sizeof(blocked));
	return previous;
}

GMON_HOOK_PATH void gmon_signals_restore(gmon_sigset mask)
{
	GMON_SYSCALL(rt_sigprocmask, SIG_SETMASK, &mask, 0, sizeof(mask));
}

GMON_HOOK_PATH void gmon_process_claim(void)
{
	owner_pid = (int)GMON_SYSCALL(getpid, 0, 0, 0, 0);
}

GMON_HOOK_PATH int gmon_process_id(void)
{
	if (!owner_pid)
		gmon_process_claim();
	return owner_pid;
}

GMON_HOOK_PATH bool gmon_process_is_owner(void)
{
	return GMON_SYSCALL(getpid, 0, 0, 0, 0) == gmon_process_id();
}
