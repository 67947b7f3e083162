/* SPDX-License-Identifier: MIT */
#include "precise.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "annotate.h"
#include "kernel.h"
#include "settings.h"

/* Each takes a page of the memory that the user may lock. */
enum { MOST_OPEN = 256 };

static _Atomic int open_count;
static _Atomic bool refused;

/* A seccomp filter may kill a process for asking. */
static bool may_ask(void)
{
	enum gmon_clock_choice choice = gmon_settings()->clock;

	return choice == GMON_CLOCK_PERF ||
	       (choice == GMON_CLOCK_AUTO && GMON_SYSCALL(prctl, PR_GET_SECCOMP, 0, 0, 0) <= 0);
}

static long open_event(long period_ns)
{
	struct perf_event_attr event = {
		.type = PERF_TYPE_SOFTWARE,
		.size = PERF_ATTR_SIZE_VER0,
		.config = PERF_COUNT_SW_TASK_CLOCK,
		.sample_period = (uint64_t)period_ns,
		.exclude_kernel = true,
		.exclude_hv = true,
		.wakeup_events = 1,
	};

	return gmon_syscall6(SYS_perf_event_open, (long)&event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC, 0);
}

static void *map_and_aim(long fd)
{
	struct f_owner_ex owner = { F_OWNER_TID, (pid_t)GMON_SYSCALL(gettid, 0, 0, 0, 0) };

	/* The signal comes first, because the usual one, SIGIO, kills. */
	if (GMON_SYSCALL(fcntl, fd, F_SETSIG, GMON_SIGNAL, 0) ||
	    GMON_SYSCALL(fcntl, fd, F_SETOWN_EX, &owner, 0) ||
	    GMON_SYSCALL(fcntl, fd, F_SETFL, O_ASYNC, 0))
		return NULL;

	long page = gmon_syscall6(SYS_mmap, 0, GMON_PAGE_SIZE, PROT_READ, MAP_SHARED, fd, 0);

	return gmon_syscall_failed(page) ? NULL : (void *)page;
}

bool gmon_precise_open(struct gmon_precise *precise, long period_ns)
{
	if (gmon_precise_is_refused() || open_count >= MOST_OPEN)
		return false;

	long fd = open_event(period_ns);

	if (fd < 0) {
		refused = fd != -EMFILE && fd != -ENFILE && fd != -ENOMEM;
		return false;
	}
	precise->fd_plus_one = (int)fd + 1;

	void *page = map_and_aim(fd);

	GMON_SYSCALL(close, fd, 0, 0, 0);
	open_count += page != NULL;
	precise->page = page;
	return page;
}

bool gmon_precise_is_refused(void)
{
	return refused || !may_ask();
}

GMON_HOOK_PATH void gmon_precise_close(struct gmon_precise *precise)
{
	void *page = atomic_exchange(&precise->page, NULL);

	if (!page)
		return;
	gmon_pages_unmap(page, GMON_PAGE_SIZE);
	open_count--;
}

bool gmon_precise_sent(const struct gmon_precise *precise, const siginfo_t *info)
{
	return info->si_code == POLL_IN && info->si_fd + 1 == precise->fd_plus_one;
}

void gmon_precise_forget(void)
{
	open_count = 0;
}
