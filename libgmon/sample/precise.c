/* SPDX-License-Identifier: MIT */
#include "sample/precise.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include "annotate.h"
#include "files.h"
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

/* The first version of struct perf_event_attr; musl's compilers may lack the kernel's headers. */
struct event {
	uint32_t type, size;
	uint64_t config, sample_period, sample_type, read_format, flags;
	uint32_t wakeup_events, unused[3];
};

static int open_event(long period_ns)
{
	enum {
		SOFTWARE = 1,
		TASK_CLOCK = 1,
		NO_KERNEL = 1 << 5,
		NO_HYPERVISOR = 1 << 6,
		CLOSE_AT_EXEC = 8
	};
	struct event event = {
		.type = SOFTWARE,
		.size = sizeof(event),
		.config = TASK_CLOCK,
		.sample_period = (uint64_t)period_ns,
		.flags = NO_KERNEL | NO_HYPERVISOR,
		.wakeup_events = 1,
	};

	return (int)gmon_syscall6(SYS_perf_event_open, (long)&event, 0, -1, -1, CLOSE_AT_EXEC, 0);
}

static void *map_and_aim(int fd)
{
	struct f_owner_ex owner = { F_OWNER_TID, (pid_t)GMON_SYSCALL(gettid, 0, 0, 0, 0) };

	/* The signal comes first, because the usual one, SIGIO, kills. */
	if (gmon_file_control(fd, F_SETSIG, GMON_SIGNAL) ||
	    gmon_file_control(fd, F_SETOWN_EX, (long)&owner) ||
	    gmon_file_control(fd, F_SETFL, O_ASYNC))
		return NULL;

	long page = gmon_map(NULL, GMON_PAGE_SIZE, PROT_READ, MAP_SHARED, fd, 0);

	return gmon_syscall_failed(page) ? NULL : (void *)page;
}

bool gmon_precise_open(struct gmon_precise *precise, long period_ns)
{
	if (gmon_precise_is_refused() || open_count >= MOST_OPEN)
		return false;

	int fd = open_event(period_ns);

	if (fd < 0) {
		refused = fd != -EMFILE && fd != -ENFILE && fd != -ENOMEM;
		return false;
	}
	precise->fd_plus_one = fd + 1;

	void *page = map_and_aim(fd);

	gmon_file_close(fd);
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
