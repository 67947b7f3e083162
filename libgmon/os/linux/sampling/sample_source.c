/* SPDX-License-Identifier: MIT */
/*
 * A thread has two clocks, a timer and a perf event, which both send it GMON_SIGNAL.  The handler
 * runs on a stack of ours, and passes any signal that is from neither on to the host.
 */
#include "os/sample_source.h"

#include <stdlib.h>

#include "os/arena.h"
#include "os/clock.h"
#include "os/linux/host/host_action.h"
#include "os/linux/host/host_mask.h"
#include "os/linux/host/signal_stack.h"
#include "os/linux/sampling/sample_clocks.h"
#include "os/linux/sampling/sample_weight.h"
#include "signal_context.h"

struct gmon_sample_source {
	void *thread;
	struct gmon_timer timer;
	void *signal_stack;

	/* The hook path has no memset, so a new thread's first sample clears what follows. */
	bool is_inherited;
	struct history {
		struct gmon_weights weights;
		bool has_early_sleeps;
		long early_sleeps; /* before the first sample */
	} history;
};

static GMON_THREAD_LOCAL struct gmon_sample_source *own;
static gmon_sample_handler *_Atomic sample_handler;

static void read_registers(struct gmon_registers *registers, const ucontext_t *context)
{
	registers->known = GMON_REGISTER_BIT(GMON_DWARF_PC + 1) - 1;
	for (unsigned number = 0; number <= GMON_DWARF_PC; number++)
		registers->values[number] = gmon_context_register(context, number);
#ifdef GMON_DWARF_VECTOR_LENGTH
	registers->values[GMON_VECTOR_LENGTH] = gmon_context_vector_length(context);
	if (registers->values[GMON_VECTOR_LENGTH])
		registers->known |= GMON_REGISTER_BIT(GMON_VECTOR_LENGTH);
#endif
}

/* It is not inlined, so that a handler of the host's does not run on top of the sample. */
__attribute__((noinline)) static void take_sample(bool is_tick, const ucontext_t *context)
{
	/* An initializer could call memset, which the host may have defined and counted. */
	struct gmon_sample sample;

	sample.thread = own->thread;
	sample.is_tick = is_tick;
	read_registers(&sample.registers, context);
	sample_handler(&sample);
}

static void on_signal(int signal, siginfo_t *info, void *context)
{
	bool is_tick = gmon_timer_sent(info);

	(void)signal;
	if (is_tick || (own && gmon_perf_clock_sent(&own->timer.perf, info))) {
		if (own)
			take_sample(is_tick, context);
	} else if (gmon_host_mask_is_recorded()) {
		gmon_host_mask_defer(info, context);
	} else {
		gmon_host_action_run(info, context);
	}
}

bool gmon_sample_sources_configure(long period_ns, enum gmon_clock_choice choice,
				   gmon_sample_handler *handler)
{
	if (period_ns == gmon_timers_period_ns())
		return false;
	sample_handler = handler;
	gmon_perf_clocks_choose(choice);
	gmon_host_action_take(on_signal);
	gmon_timers_configure(period_ns);
	return true;
}

void gmon_sample_source_update(struct gmon_sample_source *source)
{
	gmon_timer_update(&source->timer);
}

GMON_HOOK_PATH struct gmon_sample_source *gmon_sample_source_new(void)
{
	return gmon_arena_new(sizeof(struct gmon_sample_source));
}

GMON_HOOK_PATH void gmon_sample_source_attach(struct gmon_sample_source *source, void *thread,
					      int tid, gmon_sigset mask)
{
	own = source;
	own->thread = thread;
	own->is_inherited = true;
	gmon_timer_fini(&own->timer);
	if (gmon_signal_stack_install(&own->signal_stack))
		gmon_timer_init(&own->timer, tid, mask & GMON_SIGNAL_BIT(GMON_SIGNAL));
}

void gmon_sample_source_complete(void)
{
	if (!own)
		return;
	gmon_host_mask_inherit(false);
	gmon_clocks_start_thread();
}

void gmon_sample_weigh(struct gmon_sample *sample)
{
	struct gmon_weights *weights = &own->history.weights;

	sample->cpu_ns = (int64_t)gmon_thread_cpu_ns();
	sample->period_ns = gmon_timers_period_ns();
	if (own->is_inherited)
		own->history = (struct history){ 0 };
	own->is_inherited = false;
	sample->periods = sample->period_ns ? gmon_weigh_signal(weights, &own->timer, sample) : 0;
	gmon_clocks_review(&own->timer, sample->is_tick, weights->tick_signals);
}

void gmon_sample_note_cost(int64_t cost_ns)
{
	own->history.weights.handled_ns += cost_ns;
}

struct gmon_sample_quality gmon_sample_quality(void)
{
	struct history *history = &own->history;
	const struct gmon_weights *weights = &history->weights;
	struct gmon_usage usage = gmon_usage(RUSAGE_THREAD);
	struct gmon_sample_quality quality = { .is_ticks_only = !own->timer.perf.page };
	uint64_t preempted_ticks = (uint64_t)usage.preemptions;

	/* Sleeps while a thread starts say nothing about the rest of its life. */
	if (!history->has_early_sleeps)
		history->early_sleeps = usage.sleeps;
	history->has_early_sleeps = true;
	quality.sleeps = (uint64_t)(usage.sleeps - history->early_sleeps);

	if (!gmon_is_chance(weights->error_ns, weights->variance_us2))
		quality.tick_error_ns = (uint64_t)llabs(weights->error_ns);
	if (preempted_ticks > weights->uneven_ticks)
		preempted_ticks = weights->uneven_ticks;
	if (preempted_ticks)
		quality.preempted_percent = 100 * preempted_ticks / weights->tick_signals;
	return quality;
}

void gmon_sample_sources_reset(enum gmon_clock_choice choice)
{
	gmon_perf_clocks_choose(choice);
	gmon_clocks_reset();
	gmon_weights_reset();
}

uint64_t gmon_samples_tick_ns(void)
{
	return (uint64_t)gmon_timers_tick_ns();
}

/* A kernel that does not count ticks says how much system time there was, but not when. */
bool gmon_samples_misplace_system_time(int divisor)
{
	if (gmon_kernel_counts_ticks())
		return false;

	struct gmon_usage usage = gmon_usage(RUSAGE_SELF);

	return usage.system_ns > usage.user_ns / divisor;
}

void gmon_sample_sources_forget(void)
{
	own = NULL;
	gmon_own_timer = NULL;
	gmon_perf_clocks_forget();
}
