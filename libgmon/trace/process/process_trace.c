/* SPDX-License-Identifier: MIT */
#include "trace/process/process_trace.h"

#include "base/message.h"
#include "base/settings.h"
#include "os/clock.h"
#include "record/chunks.h"
#include "record/process_record.h"
#include "record/threads.h"
#include "trace/events/block_file.h"
#include "trace/events/calibration.h"
#include "trace/libc_calls.h"
#include "trace/sites/site_facts.h"
#include "trace/thread/skipped_call_cost.h"
#include "trace/thread/thread_clock.h"

enum { BLOCKS_BETWEEN_CALIBRATIONS = 16 };

const struct gmon_name_filter *gmon_trace_threads;
gmon_matches gmon_trace_matched_threads;
struct gmon_trace_chunk *_Atomic gmon_trace;

static struct gmon_instant start;
static struct gmon_costs costs;

/* What a child keeps, and what is asked for before the trace is open. */
static uint8_t pauses[sizeof(gmon_trace->pauses)];
static bool has_request;

/* What could not be traced stays untraced, also in a trace that starts later. */
static uint64_t lasting_flags;

GMON_HOOK_PATH void gmon_trace_lose_call(void)
{
	struct gmon_trace_chunk *trace = gmon_trace;

	gmon_trace_has_left_out = true;
	if (trace)
		GMON_ADD(trace->lost_calls, 1);
}

GMON_HOOK_PATH void gmon_trace_lose_stack(void)
{
	struct gmon_trace_chunk *trace = gmon_trace;

	if (trace)
		__atomic_fetch_or(&trace->flags, GMON_TRACE_LOST_STACK, __ATOMIC_RELAXED);
}

void gmon_trace_lose_events(void)
{
	lasting_flags = GMON_TRACE_UNWRITABLE;
	if (gmon_trace)
		__atomic_fetch_or(&gmon_trace->flags, lasting_flags, __ATOMIC_RELAXED);
}

static void note_times(struct gmon_trace_chunk *trace)
{
	trace->tick_length = gmon_ticks_length(start);
	trace->latest_ticks = gmon_ticks();
	trace->inner_cost = costs.inner;
	trace->whole_cost = costs.whole;
	trace->cost_factor = costs.factor;
	trace->call_cost = costs.call;
}

static void choose_clock(const struct gmon_trace_settings *settings, enum gmon_site_kind first_hook)
{
	/* A plugin is given nanoseconds. */
	gmon_ticks_choose(*settings->plugin && settings->clock ? GMON_TICKS_MONOTONIC :
								 settings->clock);
	gmon_trace_is_plain = !settings->least_ns && !*settings->plugin &&
			      gmon_ticks_clock != GMON_TICKS_MONOTONIC;
	gmon_trace_threads = &settings->threads;
	start = gmon_ticks_instant();
	if (gmon_ticks_clock)
		gmon_calibration_start(&costs, first_hook);
}

bool gmon_trace_open(enum gmon_site_kind first_hook)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;

	if (gmon_trace)
		return true;
	if (!gmon_trace_threads)
		choose_clock(settings, first_hook);
	if (!has_request)
		pauses[GMON_PAUSED_BY_REQUEST] = settings->mode == GMON_TRACE_PAUSED;

	struct gmon_trace_chunk chunk = {
		.epoch = gmon_trace_epoch,
		.flags = lasting_flags,
		.clock = gmon_ticks_clock,
		.start_ticks = gmon_ticks(),
		.start_ns = gmon_real_time_ns(),
		.size_limit = settings->ring_size ? settings->ring_size : settings->size,
	};

	memcpy(chunk.pauses, pauses, sizeof(pauses));
	note_times(&chunk);
	gmon_trace = gmon_chunks_add(GMON_CHUNK_TRACE, &chunk, sizeof(chunk), sizeof(chunk));
	return gmon_trace;
}

static uint64_t ticks_in(uint64_t ns)
{
	enum { SPARE_BITS = 12 }; /* enough for the longest minimum, which is a day */
	uint64_t length = gmon_trace->tick_length >> (GMON_TICK_LENGTH_BITS - SPARE_BITS - 4);

	return (ns << (SPARE_BITS + 4)) / (length ? length : 1);
}

static void set_costs(struct gmon_lane *lane)
{
	enum { HALF = 1 << (GMON_COST_BITS - 1) };

	gmon_reckoning_set_costs(lane, (costs.skipped + HALF) >> GMON_COST_BITS,
				 (costs.dropped + HALF) >> GMON_COST_BITS);
}

void gmon_trace_set_rules(struct gmon_lane *lane)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;

	lane->is_paused = (const uint64_t *)(const void *)gmon_trace->pauses;
	lane->most_depth = settings->depth;
	lane->needs_trigger = settings->triggers.count;
	lane->is_chosen = true;
	lane->calls_before_choice = settings->threads.count ? 1 : 0;
	lane->long_gap_ticks = ticks_in(GMON_LONG_GAP_NS);
	lane->least_ticks = ticks_in(settings->least_ns);
	lane->whole_cost = costs.whole;
	set_costs(lane);
}

void gmon_trace_tend(struct gmon_lane *lane)
{
	if (!gmon_trace)
		return;
	/* The cost changes with the machine's load, so it is measured all along. */
	if (lane && gmon_ticks_clock) {
		lane->whole_cost = gmon_calibration_end_block(&costs, lane);
		if (lane->block_count % BLOCKS_BETWEEN_CALIBRATIONS == 0)
			gmon_calibration_refine(&costs);
		set_costs(lane);
	}
	/* The length of a tick takes system calls, and soon stops changing. */
	if (lane && lane->block_count % BLOCKS_BETWEEN_CALIBRATIONS > 1)
		gmon_trace->latest_ticks = gmon_ticks();
	else
		note_times(gmon_trace);
}

void gmon_trace_set_paused(enum gmon_trace_pause cause, bool is_paused)
{
	has_request |= cause == GMON_PAUSED_BY_REQUEST;
	pauses[cause] = is_paused;
	if (gmon_trace)
		gmon_trace->pauses[cause] = is_paused;
}

void gmon_trace_restart(void)
{
	struct gmon_trace_chunk *trace = gmon_trace;

	if (!trace)
		return;
	gmon_spool_forget();
	trace->epoch = ++gmon_trace_epoch;
	trace->flags = lasting_flags;
	trace->spooled_size = trace->lost_calls = 0;
	GMON_FOR_EACH_THREAD (thread)
		if (thread->lane)
			gmon_lane_set_limits(thread->lane);
}

void gmon_trace_report(void)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;
	const struct gmon_name_filter *threads = &settings->threads;

	if (gmon_process_record->flags & GMON_PROCESS_FORKED)
		return;
	if (!gmon_trace) {
		if (settings->is_asked_for && settings->mode != GMON_TRACE_OFF && !lasting_flags)
			gmon_message(
				"there is no trace, because no code that ran was built with gmon-cc --trace or patched by gmon-run --trace");
		return;
	}
	gmon_sites_report_unmatched();
	for (unsigned i = 0; i < threads->count; i++)
		if (!(gmon_trace_matched_threads >> i & 1))
			gmon_message(
				"GMON_TRACE_THREADS: no thread that ran traced code is named '%s'",
				threads->text + threads->patterns[i].start);
	if (settings->libc_groups && !gmon_libc_has_wrappers())
		gmon_message(
			"GMON_TRACE_LIBC needs a dynamic executable that is linked with gmon-cc --trace");
}

void gmon_trace_forget(void)
{
	if (gmon_trace) {
		pauses[GMON_PAUSED_BY_REQUEST] = gmon_trace->pauses[GMON_PAUSED_BY_REQUEST];
		has_request = true;
	}
	gmon_trace = NULL;
	lasting_flags = 0;
	gmon_spool_forget();
	gmon_sites_forget();
}
