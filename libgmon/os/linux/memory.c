/* SPDX-License-Identifier: MIT */
#include "os/memory.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/uio.h>

#include "os/linux/kernel.h"
#include "os/valgrind.h"

GMON_HOOK_PATH static bool can_be_copied(uintptr_t address)
{
	uint64_t copy;
	struct iovec to = { &copy, sizeof(copy) }, from = { (void *)address, sizeof(copy) };

	return gmon_syscall6(SYS_process_vm_readv, GMON_SYSCALL(gettid, 0, 0, 0, 0), (long)&to, 1,
			     (long)&from, 1, 0) == sizeof(copy);
}

/*
 * Asks to change the signal mask in a way that does not exist.  The kernel reads the set at the
 * address first, so EINVAL means that it could.  Valgrind prints a line for each such request,
 * which nothing can mute, so there the bytes are copied instead.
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

GMON_HOOK_PATH void gmon_pages_replace(void *pages, size_t size)
{
	gmon_map(pages, size, PROT_READ | PROT_WRITE,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED | MAP_NORESERVE, -1, 0);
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
