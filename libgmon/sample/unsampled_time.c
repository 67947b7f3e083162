/* SPDX-License-Identifier: MIT */
#include "sample/unsampled_time.h"

#include <stdatomic.h>

#include "base/settings.h"
#include "os/clock.h"
#include "os/process.h"
#include "os/sample_source.h"
#include "record/collector.h"
#include "record/process_record.h"
#include "record/record_lock.h"

/*
 * A gap is noise if it is below three samples or a fiftieth of the time, or if chance explains it.
 */
enum { NOISE_SAMPLES = 3, NOISE_DIVISOR = 50 };

enum { UPDATE_NS = 10 * 1000 * 1000 };

struct moment {
	int64_t cpu_ns, wall_ns, children_ns;
};

static int64_t opened_cpu_ns;
static struct moment counted; /* the record has the times up to this moment */
static bool recording;
static _Atomic uint64_t opened_ns, updated_ns, seen_periods;

static struct moment read_clocks(void)
{

	return (struct moment){ (int64_t)gmon_process_cpu_ns(), (int64_t)gmon_monotonic_ns(),
				(int64_t)gmon_children_cpu_ns() };
}

/*
 * A gap is CPU time less sampled time: once while recording, and once for all time since the start.
 */
static uint64_t periods_beyond_noise(const struct gmon_process_chunk *process, int64_t gap_ns,
				     int64_t whole_gap_ns, int64_t period_ns)
{
	int64_t tick_ns = (int64_t)process->tick_ns;

	/* Between brief pauses, samples fall on either side by chance. */
	if (whole_gap_ns < gap_ns)
		gap_ns = whole_gap_ns;
	if (gap_ns < NOISE_SAMPLES * (tick_ns > period_ns ? tick_ns : period_ns) ||
	    gap_ns < (int64_t)process->cpu_ns / NOISE_DIVISOR ||
	    gmon_samples_error_is_chance(gap_ns))
		return 0;
	return (uint64_t)(gap_ns / period_ns);
}

static void compare_with_clock(struct gmon_process_chunk *process, int64_t cpu_ns)
{
	int64_t period_ns = GMON_NS_PER_SECOND / (int64_t)(process->rate_hz ? process->rate_hz : 1);
	int64_t gap_ns = (int64_t)process->cpu_ns -
			 (int64_t)(process->periods + process->unselected_periods) * period_ns;
	int64_t whole_gap_ns = cpu_ns - opened_cpu_ns - (int64_t)seen_periods * period_ns;

	process->unsampled_periods = periods_beyond_noise(process, gap_ns, whole_gap_ns, period_ns);
	process->surplus_periods = periods_beyond_noise(process, -gap_ns, -whole_gap_ns, period_ns);
}

static void update(void *unused)
{
	struct gmon_process_chunk *process = gmon_process_record;
	struct moment now = read_clocks();

	(void)unused;
	if (recording) {
		process->cpu_ns += (uint64_t)(now.cpu_ns - counted.cpu_ns);
		process->wall_ns += (uint64_t)(now.wall_ns - counted.wall_ns);
		process->children_cpu_ns += (uint64_t)(now.children_ns - counted.children_ns);
		compare_with_clock(process, now.cpu_ns);
	}
	process->elapsed_ns = (uint64_t)now.wall_ns - opened_ns;
	counted = now;
	GMON_TELL_COLLECTORS(refresh, ());
}

void gmon_unsampled_time_note_periods(uint64_t periods)
{
	seen_periods += periods;
}

uint64_t gmon_unsampled_time_refresh(void)
{
	uint64_t now_ns = gmon_monotonic_ns(), last_ns = updated_ns;

	if (now_ns > last_ns + UPDATE_NS &&
	    atomic_compare_exchange_strong(&updated_ns, &last_ns, now_ns)) {
		gmon_with_record_lock(update, NULL);
		gmon_process_record_flag(GMON_PROCESS_SYSTEM_TIME_ADRIFT,
					 gmon_samples_misplace_system_time(NOISE_DIVISOR));
	}
	return now_ns - opened_ns;
}

void gmon_unsampled_time_reset(void)
{
	counted = read_clocks();
	opened_cpu_ns = counted.cpu_ns;
	opened_ns = (uint64_t)counted.wall_ns;
	seen_periods = 0;

	recording = false;
	gmon_process_record_flag(GMON_PROCESS_PAUSED, true);
}

void gmon_unsampled_time_record(bool on)
{
	if (on == recording)
		return;
	update(NULL);
	recording = on;
	gmon_process_record_flag(GMON_PROCESS_PAUSED, !on);
	gmon_process_record_flag(GMON_PROCESS_MARKS_TICKS, true);
	gmon_process_record_flag(GMON_PROCESS_NOT_SAMPLED,
				 gmon_settings()->clock == GMON_CLOCK_NONE);
}

void gmon_unsampled_time_read_clocks(void)
{
	update(NULL);
}

bool gmon_unsampled_time_had_long_pause(void)
{
	uint64_t wall_ns = gmon_process_record->wall_ns;

	return (uint64_t)counted.wall_ns - opened_ns - wall_ns > wall_ns / NOISE_DIVISOR;
}
