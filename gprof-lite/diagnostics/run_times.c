/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "diagnostics/run_times.h"

#include <math.h>

#include "base/counter.h"

static void add_rate(struct run_times *times, const struct process *process)
{
	uint32_t rate = process_real_rate(process);

	if (!times->lowest_rate || rate < times->lowest_rate)
		times->lowest_rate = rate;
	if (rate > times->highest_rate)
		times->highest_rate = rate;
	times->has_ticks_only |= process->is_ticks_only;
	if (rate < process->rate_hz)
		times->wanted_rate = (uint32_t)process->rate_hz;
}

static void add_clocks(struct run_times *times, const struct process *process)
{
	double sampled_ns = (double)process->periods * process_period_ns(process);
	double cpu_ns = (double)process->cpu_ns;

	/* The clocks are read less often than samples are taken. */
	if (!process->is_finished && sampled_ns > cpu_ns)
		cpu_ns = sampled_ns;
	times->is_unfinished |= !process->has_whole_wall_time && process->end != END_EXEC;
	times->lacks_ready_time |= !process->is_finished || !process->has_ready_time;
	times->ready_ns += (double)process->ready_ns;
	times->cpu_ns += cpu_ns;
	times->sampled_ns += sampled_ns;
	/* A forked child's time, and its children's, is in what its parent was told. */
	times->children_ns += process->is_forked ? -cpu_ns : (double)process->children_cpu_ns;
	times->samples += process->samples;
}

/* A record lists only the threads that had samples or calls. */
static uint64_t count_threads(const struct process *process)
{
	uint64_t count = 0;

	FOR_EACH (thread, process->threads)
		count += thread->thread_count;
	return count ? count : 1;
}

/* In nanoseconds since the start of a run. */
struct stretch {
	double start_ns, end_ns;
};

static void add_wall_times(struct run_times *times, const struct profile *profile)
{
	AUTO(counter) struct counter positions = { 0 };
	ARRAY(struct stretch) spans = { 0 };

	FOR_EACH_PROCESS (process, *profile) {
		size_t position = counter_position(
			&positions, (struct counter_key){ .first = process->run_id });

		if (position >= spans.length)
			ARRAY_PUSH(spans) = (struct stretch){ INFINITY, -INFINITY };

		struct stretch *span = &spans.items[position];

		span->start_ns = fmin(span->start_ns, process_time_in_run(process, 0));
		span->end_ns = fmax(span->end_ns,
				    process_time_in_run(process, (double)process->wall_ns));
	}
	FOR_EACH (span, spans)
		times->wall_ns += span->end_ns - span->start_ns;
	times->runs = spans.length;
	free(spans.items);
}

struct run_times run_times_of(const struct profile *profile)
{
	struct run_times times = { 0 };

	FOR_EACH_PROCESS (process, *profile) {
		add_rate(&times, process);
		add_clocks(&times, process);
		/* After exec, the process and one of its threads go on in another record. */
		times.processes += process->end != END_EXEC;
		times.threads += count_threads(process) - (process->end == END_EXEC);
	}
	add_wall_times(&times, profile);
	if (times.lacks_ready_time)
		times.ready_ns = 0;
	times.children_ns = fmax(times.children_ns, 0);
	times.blocked_ns = fmax(times.wall_ns - times.cpu_ns - times.ready_ns, 0);
	return times;
}
