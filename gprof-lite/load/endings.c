/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "load/endings.h"

#include <math.h>
#include <time.h>

struct processes {
	struct process **items;
	size_t length, capacity;
};

static int by_run_and_id(const void *left, const void *right)
{
	struct process *const *a = left, *const *b = right;

	ORDER_BY((*a)->run_id, (*b)->run_id);
	ORDER_BY((*a)->pid, (*b)->pid);
	ORDER_BY((*a)->start_ns, (*b)->start_ns);
	return 0;
}

/* gmon-run follows exec, after which the same process of the run starts another record. */
static void find_exec(struct process *process, struct process *next)
{
	if (process->end != END_UNKNOWN || next->pid != process->pid ||
	    next->start_ns == process->start_ns)
		return;
	process->end = END_EXEC;
	process->end_ns = process_time_in_run(next, 0);
	next->is_forked = process->is_forked;
}

static double now_in_run(const struct process *process)
{
	struct timespec now;

	clock_gettime(CLOCK_REALTIME, &now);
	return (double)((int64_t)now.tv_sec * 1000000000 + now.tv_nsec -
			(int64_t)process->run_start_ns);
}

/* The clocks are read less often than samples are taken. */
static void extend_to_last_sample(struct process *process)
{
	double last_ns = 0;

	FOR_EACH (thread, process->threads)
		FOR_EACH (moment, thread->series[MEASURE_CPU_TIME].moments)
			if (moment->time_ns > last_ns)
				last_ns = moment->time_ns;
	process->end_ns = fmax(process->end_ns, process_time_in_run(process, last_ns));
}

static void complete_run(struct processes run)
{
	double end_ns = -INFINITY;

	for (size_t i = 0; i < run.length; i++) {
		struct process *process = run.items[i];

		if (i + 1 < run.length)
			find_exec(process, run.items[i + 1]);
		if (process->end == END_NOT_YET)
			process->end_ns = now_in_run(process);
		extend_to_last_sample(process);
		end_ns = fmax(end_ns, process->end_ns);
	}
	FOR_EACH (process, run)
		(*process)->run_end_ns = end_ns;
}

void endings_complete(struct profile *profile)
{
	struct processes all = { 0 };

	FOR_EACH_PROCESS (process, *profile)
		ARRAY_PUSH(all) = process;
	ARRAY_SORT(all, by_run_and_id);
	for (size_t first = 0, end = 0; first < all.length; first = end) {
		while (end < all.length && all.items[end]->run_id == all.items[first]->run_id)
			end++;
		complete_run((struct processes){ all.items + first, end - first, 0 });
	}
	free(all.items);
}
