/* SPDX-License-Identifier: MIT */
#include "sample/ready_time.h"

#include <sys/prctl.h>

#include "os/clock.h"
#include "os/linux/kernel.h"
#include "os/thread.h"
#include "record/threads.h"

/* Reading takes microseconds, which would show in threads that are briefer than this. */
enum { LEAST_LIFE_NS = 1000 * 1000 };

static uint64_t at_reset_ns;
static _Atomic bool is_incomplete;

GMON_HOOK_PATH void gmon_ready_time_inherit(struct gmon_ready_time *time)
{
	time->earlier_ns += time->present_ns;
	time->present_ns = 0;
}

void gmon_ready_time_end_thread(void)
{
	struct gmon_thread *thread = gmon_self;

	if (!thread || gmon_monotonic_ns() - thread->ready_time.started_ns < LEAST_LIFE_NS)
		return;
	/* A seccomp filter may kill it for opening a file. */
	if (GMON_SYSCALL(prctl, PR_GET_SECCOMP, 0, 0, 0) > 0 ||
	    !gmon_thread_ready_ns(thread->tid, &thread->ready_time.present_ns))
		is_incomplete = true;
}

static uint64_t total_ns(void)
{
	int own_tid = gmon_thread_id();
	uint64_t sum_ns = 0;

	/* The caller may have no entry yet.  Others may have ended, but its file must be there. */
	if (!gmon_thread_ready_ns(own_tid, &sum_ns))
		is_incomplete = true;
	GMON_FOR_EACH_THREAD (thread) {
		struct gmon_ready_time *time = &thread->ready_time;

		sum_ns += time->earlier_ns;
		if (thread->tid == own_tid)
			continue;
		if (thread->tid > 0)
			gmon_thread_ready_ns(thread->tid, &time->present_ns);
		sum_ns += time->present_ns;
	}
	return sum_ns;
}

void gmon_ready_time_reset(void)
{
	is_incomplete = false;
	at_reset_ns = total_ns();
}

void gmon_ready_time_forget(void)
{
	is_incomplete = false;
	at_reset_ns = 0;
}

bool gmon_ready_time_since_reset(uint64_t *ready_ns)
{
	uint64_t now_ns = total_ns();

	*ready_ns = now_ns > at_reset_ns ? now_ns - at_reset_ns : 0;
	return !is_incomplete;
}
