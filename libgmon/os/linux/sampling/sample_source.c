/* SPDX-License-Identifier: MIT */
/*
 * A thread has two clocks, a timer and a perf event, which both send it GMON_SIGNAL.  The handler
 * runs on a stack of ours, and passes any signal that is from neither on to the host.
 */
#include "os/linux/sampling/sample_source.h"

#include <stdatomic.h>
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
	struct gmon_sample_source *next;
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

static struct gmon_sample_source *_Atomic sources;
static GMON_THREAD_LOCAL struct gmon_sample_source *own;
static gmon_sample_handler *_Atomic sample_handler;

static void on_signal(int signal, siginfo_t *info, void *context)
{
	struct gmon_sample sample = { .context = context, .is_tick = gmon_timer_sent(info) };

	(void)signal;
	if (sample.is_tick || (own && gmon_perf_clock_sent(&own->timer.perf, info))) {
		if (own)
			sample_handler(&sample);
	} else if (gmon_host_mask_is_recorded()) {
		gmon_host_mask_defer(info, context);
	} else {
		gmon_host_action_run(info, context);
	}
}

void gmon_sample_sources_run(long period_ns, enum gmon_clock_choice choice,
			     gmon_sample_handler *handler)
{
	if (period_ns == gmon_timers_period_ns())
		return;
	sample_handler = handler;
	gmon_perf_clocks_choose(choice);
	gmon_host_action_take(on_signal);
	gmon_timers_configure(period_ns);
	for (struct gmon_sample_source *source = sources; source; source = source->next)
		gmon_timer_update(&source->timer);
}

GMON_HOOK_PATH static struct gmon_sample_source *add_source(void)
{
	struct gmon_sample_source *source = gmon_arena_new(sizeof(*source));

	if (!source)
		return NULL;
	source->next = sources;
	while (!atomic_compare_exchange_weak(&sources, &source->next, source))
		;
	return source;
}

GMON_HOOK_PATH void gmon_sample_source_attach(struct gmon_sample_source **source, int tid,
					      gmon_sigset mask)
{
	if (!*source)
		*source = add_source();
	own = *source;
	if (!own)
		return;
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

uintptr_t gmon_sample_register(const struct gmon_sample *sample, unsigned number)
{
#ifdef GMON_DWARF_VECTOR_LENGTH
	if (number == GMON_DWARF_VECTOR_LENGTH)
		return gmon_context_vector_length(sample->context);
#endif
	return gmon_context_register(sample->context, number);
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

bool gmon_samples_error_is_chance(int64_t error_ns)
{
	return gmon_is_chance(error_ns, gmon_weights_variance_us2());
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
	sources = NULL;
	own = NULL;
	gmon_own_timer = NULL;
	gmon_perf_clocks_forget();
}
