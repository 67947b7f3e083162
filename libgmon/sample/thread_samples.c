/* SPDX-License-Identifier: MIT */
#include "sample/thread_samples.h"

#include "os/clock.h"
#include "os/memory.h"
#include "record/own_address_space.h"
#include "record/process_record.h"
#include "record/record_lock.h"
#include "record/selection.h"
#include "sample/stack_tree.h"
#include "sample/timeline.h"
#include "sample/unsampled_time.h"
#include "unwind/walk.h"

enum {
	/* A child that uses less, and counts no call, is taken to be on its way to exec. */
	CPU_NS_WITHOUT_RECORD = 20 * 1000 * 1000,
	SAMPLES_BETWEEN_DESCRIPTIONS = 16,
	/* A rest lasts so many times the cost of the walk before it, up to a limit. */
	LEAST_TIME_PER_COST = 5,
	LONGEST_REST_NS = 20 * 1000 * 1000,
};

GMON_HOOK_PATH void gmon_thread_samples_inherit(struct gmon_thread_samples *samples,
						const struct gmon_thread *thread)
{
	samples->is_inherited = true;
	if (!thread->record.is_shared)
		samples->root = 0;
}

static void open_record(void *record)
{
	gmon_thread_record_open(record);
}

static void describe(struct gmon_thread_record *record)
{
	struct gmon_thread_chunk *chunk = record->chunk;
	struct gmon_sample_quality quality = gmon_sample_quality();

	gmon_thread_record_read_name(record);
	chunk->is_ticks_only = quality.is_ticks_only;
	chunk->tick_error_ns = quality.tick_error_ns;
	chunk->sleeps = quality.sleeps;
	chunk->preempted_percent = quality.preempted_percent;
}

static bool is_due_for_description(uint64_t sample_count)
{
	bool is_power_of_two = !(sample_count & (sample_count - 1));

	return is_power_of_two || sample_count % SAMPLES_BETWEEN_DESCRIPTIONS == 0;
}

/* Returns whether the thread has all that a sample needs. */
static bool prepare(struct gmon_thread_record *record, struct gmon_thread_samples *samples)
{
	if (!gmon_record_exists() && gmon_process_cpu_ns() < CPU_NS_WITHOUT_RECORD)
		return false;
	if (!record->chunk)
		gmon_with_record_lock(open_record, record);
	if (record->chunk && !samples->root)
		samples->root = gmon_stack_tree_add_root(record->number);
	if (!samples->unwinder)
		samples->unwinder = gmon_pages_map(sizeof(*samples->unwinder));
	if (record->chunk && is_due_for_description(++samples->costs.sample_count))
		describe(record);
	return samples->root && samples->unwinder;
}

static void give_to_profiler(struct gmon_stack *stack)
{
	stack->frames[0] = GMON_MARK_PROFILER;
	stack->depth = 1;
	stack->is_cut = false;
}

/* The stack gets at least one frame, which may be a mark. */
static void unwind(struct gmon_unwinder *unwinder, const struct gmon_sample *sample)
{
	const struct gmon_address_space space = gmon_own_address_space();
	struct gmon_stack *stack = &unwinder->stack;

	gmon_unwind(unwinder, &space, &sample->registers, gmon_selection());
	if (stack->is_profiler)
		give_to_profiler(stack);
	else if (!stack->depth)
		stack->frames[stack->depth++] = GMON_MARK_UNKNOWN;
}

/* Periods that find no room are not noted anywhere, and so are reported as unsampled. */
static void keep_stack(struct gmon_thread_samples *samples, uint64_t periods, uint64_t time_ns,
		       bool is_tick)
{
	uint32_t node = periods ? gmon_stack_tree_add(samples->root, &samples->unwinder->stack,
						      periods) :
				  0;

	if (!node)
		return;
	gmon_unsampled_time_note_periods(periods);
	gmon_timeline_add(GMON_ADD(gmon_process_record->periods, periods), periods, node, time_ns,
			  is_tick);
}

/* Returns the profiler's part of the periods. */
static uint64_t record_stack(struct gmon_thread_samples *samples, const struct gmon_sample *sample,
			     uint64_t periods)
{
	struct gmon_stack *stack = &samples->unwinder->stack;
	uint64_t time_ns = gmon_unsampled_time_refresh();
	/* The time that earlier samples took is in the periods too, and is not the program's. */
	uint64_t own = (uint64_t)(samples->costs.handler_ns / sample->period_ns);

	if (own > periods)
		own = periods;
	samples->costs.handler_ns -= (int64_t)own * sample->period_ns;
	unwind(samples->unwinder, sample);

	bool is_profiler = *stack->frames == GMON_MARK_PROFILER;

	if (stack->is_selected) {
		GMON_ADD(gmon_process_record->samples, 1);
		keep_stack(samples, periods - own, time_ns, sample->is_tick);
		give_to_profiler(stack);
		keep_stack(samples, own, time_ns, sample->is_tick);
	} else {
		GMON_ADD(gmon_process_record->unselected_periods, periods);
		gmon_unsampled_time_note_periods(periods);
	}
	return is_profiler ? periods : own;
}

void gmon_thread_samples_add(struct gmon_thread *thread, struct gmon_thread_samples *samples,
			     const struct gmon_sample *sample, struct gmon_sample_note *note)
{
	struct gmon_sample_costs *costs = &samples->costs;
	struct gmon_rest *rest = sample->is_tick ? &costs->tick_rest : &costs->other_rest;

	if (samples->is_inherited)
		*costs = (struct gmon_sample_costs){ 0 };
	samples->is_inherited = false;
	rest->periods += sample->periods;
	if (sample->cpu_ns < rest->until_ns && rest->until_ns - sample->cpu_ns < LONGEST_REST_NS)
		return;
	note->periods = rest->periods;
	rest->periods = 0;

	/* A thread's first sample makes room for the others, which is no reason to rest. */
	bool is_first = !costs->sample_count;

	if (!prepare(&thread->record, samples))
		return;
	note->profiler_periods = record_stack(samples, sample, note->periods);
	GMON_TELL_COLLECTORS(sample_recorded, (note));

	int64_t cost_ns = (int64_t)gmon_thread_cpu_ns() - sample->cpu_ns;

	costs->handler_ns += cost_ns;
	gmon_sample_note_cost(cost_ns);
	if (!is_first)
		rest->until_ns = sample->cpu_ns + cost_ns * LEAST_TIME_PER_COST;
}
