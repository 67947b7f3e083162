/* SPDX-License-Identifier: MIT */
#include "os/linux/sampling/perf_clock.h"

#include <errno.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "common/annotate.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/linux/raw_file.h"
#include "os/memory.h"
#include "os/process.h"

/* Each event takes a page of the memory that the user may lock. */
enum { MOST_OPEN = 256 };

/* Periods are up to an eighth short, so after eight of them any phase is as likely as another. */
enum { PERIOD_SPREAD = 8 };

static _Atomic int open_count;
static _Atomic bool refused;
static _Atomic enum gmon_clock_choice choice;

void gmon_perf_clocks_choose(enum gmon_clock_choice wanted)
{
	choice = wanted;
}

/* A seccomp filter may kill a process for asking. */
static bool may_ask(void)
{

	return choice == GMON_CLOCK_PERF ||
	       (choice == GMON_CLOCK_AUTO && !gmon_process_is_sandboxed());
}

/* The first version of struct perf_event_attr; musl's compilers may lack the kernel's headers. */
struct event {
	uint32_t type, size;
	uint64_t config, sample_period, sample_type, read_format, flags;
	uint32_t wakeup_events, unused[3];
};

static int open_event(int tid, long period_ns)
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

	return (int)gmon_syscall6(SYS_perf_event_open, (long)&event, tid, -1, -1, CLOSE_AT_EXEC, 0);
}

static void *map_and_aim(int fd, int tid)
{
	struct f_owner_ex owner = { F_OWNER_TID, tid };

	/* Our signal is chosen before O_ASYNC is set, because the usual one, SIGIO, kills. */
	if (gmon_file_control(fd, F_SETSIG, GMON_SIGNAL) ||
	    gmon_file_control(fd, F_SETOWN_EX, (long)&owner) ||
	    gmon_file_control(fd, F_SETFL, O_ASYNC))
		return NULL;

	long page = gmon_map(NULL, GMON_PAGE_SIZE, PROT_READ, MAP_SHARED, fd, 0);

	return gmon_syscall_failed(page) ? NULL : (void *)page;
}

/*
 * Programs repeat themselves at round intervals, and a clock with such a period would find them
 * at the same place each time.  Multiples of the golden ratio are the least round of numbers.
 */
static long uneven_period_ns(long period_ns)
{
	const uint32_t golden_ratio = 0x9e3779b9;
	static _Atomic uint32_t events;
	uint32_t fraction = (atomic_fetch_add(&events, 1) + 1) * golden_ratio;

	return period_ns - (long)((uint64_t)(period_ns / PERIOD_SPREAD) * fraction >> 32);
}

/*
 * An event first fires a whole period after it opens, so it would always miss a thread's start.
 * The tick keeps that part, up to a round time that does not depend on when the ticks come.
 */
static int64_t handover_ns(long period_ns)
{
	int64_t step_ns = (int64_t)PERIOD_SPREAD * period_ns;
	int64_t first_signal_ns = (int64_t)gmon_thread_cpu_ns() + period_ns;

	return (first_signal_ns / step_ns + 1) * step_ns;
}

void gmon_perf_clock_open(struct gmon_perf_clock *clock, int tid, long period_ns)
{
	if (gmon_perf_clocks_are_refused() || open_count >= MOST_OPEN)
		return;
	clock->period_ns = uneven_period_ns(period_ns);

	int fd = open_event(tid, clock->period_ns);

	if (fd < 0) {
		refused = fd != -EMFILE && fd != -ENFILE && fd != -ENOMEM;
		return;
	}
	clock->fd_plus_one = fd + 1;

	void *page = map_and_aim(fd, tid);

	gmon_file_close(fd);
	open_count += page != NULL;
	clock->page = page;
}

void gmon_perf_clock_adopt(struct gmon_perf_clock *own, struct gmon_perf_clock *opened,
			   long period_ns)
{
	own->fd_plus_one = opened->fd_plus_one;
	own->period_ns = opened->period_ns;
	own->in_charge_from_ns = handover_ns(period_ns);
	own->page = atomic_exchange(&opened->page, NULL);
}

bool gmon_perf_clock_is_in_charge(const struct gmon_perf_clock *clock, int64_t cpu_ns)
{
	return clock->page && cpu_ns >= clock->in_charge_from_ns;
}

bool gmon_perf_clocks_are_refused(void)
{
	return refused || !may_ask();
}

GMON_HOOK_PATH void gmon_perf_clock_close(struct gmon_perf_clock *clock)
{
	void *page = atomic_exchange(&clock->page, NULL);

	if (!page)
		return;
	gmon_pages_unmap(page, GMON_PAGE_SIZE);
	open_count--;
}

bool gmon_perf_clock_sent(const struct gmon_perf_clock *clock, const siginfo_t *info)
{
	return info->si_code == POLL_IN && info->si_fd + 1 == clock->fd_plus_one;
}

void gmon_perf_clocks_forget(void)
{
	open_count = 0;
}
