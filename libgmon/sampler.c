/* SPDX-License-Identifier: MIT */
#include "sampler.h"

#include "host_action.h"
#include "host_mask.h"
#include "profil.h"
#include "thread.h"

static _Atomic bool recording;

static void on_signal(int signal, siginfo_t *info, void *context)
{
	struct gmon_thread *thread = gmon_self.thread;

	(void)signal;
	if (!gmon_timer_sent(info)) {
		if (gmon_host_mask_is_recorded())
			gmon_host_mask_defer(info, context);
		else
			gmon_host_action_run(info, context);
		return;
	}

	uintptr_t pc = gmon_context_pc(context);

	if (!thread || !pc)
		return;

	uint64_t periods = gmon_timer_periods(&thread->timer, info);

	/* What finds no memory is not seen, and so is reported as unsampled. */
	if (!recording || gmon_tally_add(&thread->samples, 0, pc, periods))
		thread->periods_seen += periods;
	gmon_profil_sample(pc, (long)periods * gmon_timers_period_ns(), &thread->profil_carry_ns);
}

void gmon_sampler_run(unsigned rate_hz)
{
	long period_ns = rate_hz ? GMON_NS_PER_SECOND / rate_hz : 0;

	if (period_ns == gmon_timers_period_ns())
		return;
	gmon_host_action_take(on_signal);
	gmon_timers_configure(period_ns);
	GMON_FOR_EACH_THREAD (thread)
		gmon_timer_update(&thread->timer);
}

void gmon_sampler_record(bool on)
{
	recording = on;
}

uint64_t gmon_sampler_periods_seen(void)
{
	uint64_t periods = 0;

	GMON_FOR_EACH_THREAD (thread)
		periods += thread->periods_seen;
	return periods;
}
