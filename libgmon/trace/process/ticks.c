/* SPDX-License-Identifier: MIT */
#include "trace/process/ticks.h"

#include <sys/auxv.h>
#include <sys/prctl.h>

#include "os/clock.h"
#include "os/file.h"
#include "os/linux/raw_file.h"
#include "system_names.h"
#include "trace/sites/function_names.h"

enum gmon_trace_clock gmon_ticks_clock;

/* The length of a tick is measured from this instant on. */
static struct instant {
	uint64_t ticks, ns;
} start;

/* The vDSO's, since libc's may be the host's own.  Like all the kernel, it has no vectors. */
static int (*read_clock)(clockid_t, gmon_timespec *);

/* The kernel drops the counter from this list unless it is constant and the same on all CPUs. */
static bool cycles_are_sound(void)
{
	char names[256] = " ";
	int mode = PR_TSC_ENABLE;
	int fd =
		*GMON_CYCLES_SOURCE ?
			gmon_file_open(
				"/sys/devices/system/clocksource/clocksource0/available_clocksource",
				O_RDONLY, 0) :
			-1;

	if (fd < 0)
		return false;
	GMON_SYSCALL(read, fd, names + 1, sizeof(names) - 2, 0);
	gmon_file_close(fd);
	GMON_SYSCALL(prctl, PR_GET_TSC, &mode, 0, 0);
	return mode == PR_TSC_ENABLE && strstr(names, " " GMON_CYCLES_SOURCE " ");
}

/* Reads both clocks at once.  It keeps the best of a few tries, since any may be preempted. */
static struct instant read_both_clocks(void)
{
	struct instant best = { 0, 0 };
	uint64_t least_ticks = UINT64_MAX;

	for (int tries = 0; tries < 3; tries++) {
		uint64_t before = gmon_ticks(), ns = gmon_raw_monotonic_ns();
		uint64_t taken = gmon_ticks() - before;

		if (taken < least_ticks) {
			least_ticks = taken;
			best.ticks = before + taken / 2;
			best.ns = ns;
		}
	}
	return best;
}

void gmon_ticks_choose(enum gmon_trace_clock wanted)
{
	if (wanted == GMON_TICKS_CYCLES && !cycles_are_sound())
		wanted = GMON_TICKS_MONOTONIC;
	if (wanted == GMON_TICKS_MONOTONIC)
		read_clock = (__typeof__(read_clock))gmon_symbols_in_vdso(
			getauxval(AT_SYSINFO_EHDR), GMON_VDSO_CLOCK);
	gmon_ticks_clock = wanted;
	start = read_both_clocks();
}

GMON_HOOK_PATH __attribute__((noinline)) uint64_t gmon_ticks_of_other_clock(void)
{
	gmon_timespec now;

	if (gmon_ticks_clock == GMON_TICKS_NONE)
		return 0;
	return read_clock && !read_clock(CLOCK_MONOTONIC, &now) ? gmon_nanoseconds(now) :
								  gmon_monotonic_ns();
}

uint64_t gmon_ticks_length(void)
{
	if (gmon_ticks_clock != GMON_TICKS_CYCLES)
		return UINT64_C(1) << GMON_TICK_LENGTH_BITS;

	struct instant now = read_both_clocks();
	uint64_t ns = now.ns - start.ns, ticks = now.ticks - start.ticks;

	for (; ns >> (64 - GMON_TICK_LENGTH_BITS); ns /= 2)
		ticks /= 2;
	return (ns << GMON_TICK_LENGTH_BITS) / (ticks ? ticks : 1);
}
