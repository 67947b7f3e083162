/* SPDX-License-Identifier: MIT */
#include "sample/sampler.h"

#include <stdlib.h>

#include "os/clock.h"
#include "os/linux/host_action.h"
#include "os/linux/host_mask.h"
#include "os/linux/sample_clocks.h"
#include "os/linux/usage.h"
#include "os/memory.h"
#include "record/process_record.h"
#include "record/record_lock.h"
#include "record/threads.h"
#include "sample/profil.h"
#include "sample/sampled_stack.h"
#include "sample/stack_tree.h"
#include "sample/timeline.h"
#include "sample/unsampled_time.h"
#include "signal_context.h"
#include "trace/thread/current_trace.h"
#include "trace/tracer.h"

enum {
	/* A child that uses less, and counts no call, is taken to be on its way to exec. */
	CPU_NS_WITHOUT_RECORD = 20 * 1000 * 1000,
	SAMPLES_BETWEEN_DESCRIPTIONS = 16,
	LEAST_TIME_PER_COST = 5,
	LONGEST_REST_NS = 20 * 1000 * 1000,
};

static _Atomic bool recording;

static void open_account(void *record)
{
	gmon_thread_record_open(record);
}

static uint64_t preempted_percent(const struct gmon_weights *weights, struct gmon_usage usage)
{
	uint64_t count = (uint64_t)usage.preemptions;

	if (count > weights->uneven_ticks)
		count = weights->uneven_ticks;
	return count ? 100 * count / weights->tick_signals : 0;
}

static void describe(struct gmon_thread *thread)
{
	struct gmon_thread_chunk *chunk = thread->record.chunk;
	const struct gmon_weights *weights = &thread->samples.weights;
	struct gmon_usage usage = gmon_usage(RUSAGE_THREAD);

	/* Sleeps while a thread starts say nothing about the rest of its life. */
	if (thread->samples.sample_count == 1)
		thread->samples.early_sleeps = usage.sleeps;
	usage.sleeps -= thread->samples.early_sleeps;
	gmon_thread_record_read_name(&thread->record);
	chunk->is_ticks_only = !thread->timer.perf.page;
	chunk->tick_error_ns = gmon_is_chance(weights->error_ns, weights->variance_us2) ?
				       0 :
				       (uint64_t)llabs(weights->error_ns);
	chunk->sleeps = (uint64_t)usage.sleeps;
	chunk->preempted_percent = preempted_percent(weights, usage);
}

static bool is_due_for_description(uint64_t samples)
{
	bool is_power_of_two = !(samples & (samples - 1));

	return is_power_of_two || samples % SAMPLES_BETWEEN_DESCRIPTIONS == 0;
}

static bool prepare(struct gmon_thread *thread)
{
	struct gmon_thread_record *record = &thread->record;

	if (!gmon_record_exists() && gmon_process_cpu_ns() < CPU_NS_WITHOUT_RECORD)
		return false;
	if (!record->chunk)
		gmon_with_record_lock(open_account, record);
	if (record->chunk && !record->root)
		record->root = gmon_stack_tree_add_root(record->number);
	if (!thread->unwinder)
		thread->unwinder = gmon_pages_map(sizeof(*thread->unwinder));
	if (record->chunk && is_due_for_description(++thread->samples.sample_count))
		describe(thread);
	return record->root && thread->unwinder;
}

/* What finds no room is not seen, and so is reported as unsampled. */
static void keep(struct gmon_thread *thread, uint64_t periods, uint64_t time_ns, bool is_tick)
{
	uint32_t node = periods ? gmon_stack_tree_add(thread->record.root, &thread->unwinder->stack,
						      periods) :
				  0;

	if (!node)
		return;
	gmon_unsampled_time_note_periods(periods);
	gmon_timeline_add(GMON_ADD(gmon_process_record->periods, periods), periods, node, time_ns,
			  is_tick);
}

/* Returns the profiler's part of the periods. */
static uint64_t record_sample(struct gmon_thread *thread, struct gmon_signal signal,
			      uint64_t periods)
{
	struct gmon_stack *stack = &thread->unwinder->stack;
	uint64_t time_ns = gmon_unsampled_time_refresh();
	int64_t period_ns = gmon_timers_period_ns();
	/* The time in this handler is in the periods too, and is not the program's. */
	uint64_t own = period_ns ? (uint64_t)(thread->samples.handler_ns / period_ns) : 0;

	if (own > periods)
		own = periods;
	thread->samples.handler_ns -= (int64_t)own * period_ns;
	gmon_unwind_context(thread->unwinder, signal.context);

	bool is_profiler = *stack->frames == GMON_MARK_PROFILER;

	if (!stack->is_selected) {
		GMON_ADD(gmon_process_record->unselected_periods, periods);
		gmon_unsampled_time_note_periods(periods);
		return is_profiler ? periods : own;
	}
	GMON_ADD(gmon_process_record->samples, 1);
	keep(thread, periods - own, time_ns, signal.is_tick);
	gmon_stack_give_to_profiler(stack);
	keep(thread, own, time_ns, signal.is_tick);
	return is_profiler ? periods : own;
}

static void sample(struct gmon_thread *thread, bool is_tick, const ucontext_t *context)
{
	struct gmon_thread_samples *samples = &thread->samples;
	struct gmon_rest *rest = is_tick ? &samples->tick_rest : &samples->perf_rest;
	int64_t start_ns = (int64_t)gmon_thread_cpu_ns();
	struct gmon_signal signal = { is_tick, start_ns, context };
	long period_ns = gmon_timers_period_ns();

	if (!samples->are_own)
		*samples = (struct gmon_thread_samples){ .are_own = true };

	uint64_t periods = period_ns ? gmon_weigh_signal(&samples->weights, &thread->timer, signal,
							 period_ns) :
				       0;

	gmon_clocks_review(&thread->timer, is_tick, samples->weights.tick_signals);
	if (!periods)
		return;
	gmon_tracer_sample(gmon_context_register(context, GMON_DWARF_SP),
			   periods * (uint64_t)period_ns);
	gmon_profil_sample(gmon_code_address(gmon_context_register(context, GMON_DWARF_PC)),
			   periods * (uint64_t)period_ns, &thread->profil_carry_ns);
	if (!recording) {
		gmon_unsampled_time_note_periods(periods);
		return;
	}
	rest->periods += periods;
	if (start_ns < rest->until_ns && rest->until_ns - start_ns < LONGEST_REST_NS)
		return;
	periods = rest->periods;
	rest->periods = 0;

	/* A thread's first sample makes room for the others, which is no reason to rest. */
	bool is_first = !samples->sample_count;

	if (!prepare(thread))
		return;

	uint64_t own = record_sample(thread, signal, periods);

	gmon_tracer_sample_recorded(periods, own, (uint64_t)period_ns);

	int64_t cost_ns = (int64_t)gmon_thread_cpu_ns() - start_ns;

	samples->handler_ns += cost_ns;
	samples->weights.handled_ns += cost_ns;
	if (!is_first)
		rest->until_ns = start_ns + cost_ns * LEAST_TIME_PER_COST;
}

/* Nothing that this calls changes errno. */
static void on_signal(int signal, siginfo_t *info, void *context)
{
	struct gmon_thread *thread = gmon_self;

	(void)signal;
	if (gmon_timer_sent(info) || (thread && gmon_perf_clock_sent(&thread->timer.perf, info))) {
		gmon_trace_enter_runtime();
		if (thread)
			sample(thread, gmon_timer_sent(info), context);
		gmon_trace_leave_runtime();
	} else if (gmon_host_mask_is_recorded()) {
		gmon_host_mask_defer(info, context);
	} else {
		gmon_host_action_run(info, context);
	}
}

void gmon_sampler_run(unsigned rate_hz)
{
	long period_ns = rate_hz ? GMON_NS_PER_SECOND / (long)rate_hz : 0;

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
