/* SPDX-License-Identifier: MIT */
#include "trace/process/process_trace.h"

#include "base/message.h"
#include "base/settings.h"
#include "os/clock.h"
#include "record/chunks.h"
#include "record/process_record.h"

struct gmon_trace_chunk *_Atomic gmon_trace;
_Atomic uint64_t gmon_trace_epoch = 1;
bool gmon_trace_is_plain;
_Atomic bool gmon_trace_has_left_out;

/* The pauses are kept outside the chunk too, for a trace that opens later or in a child. */
static uint8_t pauses[sizeof(gmon_trace->pauses)];
static bool has_pause_request;

/* What could not be traced stays untraced, so these flags go into every later trace too. */
static uint64_t lasting_flags;

GMON_HOOK_PATH void gmon_trace_flag(enum gmon_trace_flag flag)
{
	struct gmon_trace_chunk *trace = gmon_trace;

	if (trace)
		__atomic_fetch_or(&trace->flags, flag, __ATOMIC_RELAXED);
}

GMON_HOOK_PATH void gmon_trace_lose_call(void)
{
	struct gmon_trace_chunk *trace = gmon_trace;

	gmon_trace_has_left_out = true;
	if (trace)
		GMON_ADD(trace->lost_calls, 1);
}

void gmon_trace_lose_events(void)
{
	lasting_flags = GMON_TRACE_UNWRITABLE;
	gmon_trace_flag(GMON_TRACE_UNWRITABLE);
}

bool gmon_trace_choose_clock(void)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;
	static bool has_chosen;

	if (has_chosen)
		return false;
	has_chosen = true;
	/* A plugin is given its times in nanoseconds. */
	gmon_ticks_choose(*settings->plugin && settings->clock ? GMON_TICKS_MONOTONIC :
								 settings->clock);
	gmon_trace_is_plain = !settings->least_ns && !*settings->plugin &&
			      gmon_ticks_clock != GMON_TICKS_MONOTONIC;
	return true;
}

bool gmon_trace_open(void)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;

	if (gmon_trace)
		return true;
	if (!has_pause_request)
		pauses[GMON_PAUSED_BY_REQUEST] = settings->mode == GMON_TRACE_PAUSED;

	struct gmon_trace_chunk chunk = {
		.epoch = gmon_trace_epoch,
		.flags = lasting_flags,
		.clock = gmon_ticks_clock,
		.start_ticks = gmon_ticks(),
		.start_ns = gmon_real_time_ns(),
		.tick_length = gmon_ticks_length(),
		.size_limit = settings->ring_size ? settings->ring_size : settings->size,
	};

	chunk.latest_ticks = gmon_ticks();
	memcpy(chunk.pauses, pauses, sizeof(pauses));
	gmon_trace = gmon_chunks_add(GMON_CHUNK_TRACE, &chunk, sizeof(chunk), sizeof(chunk));
	return gmon_trace;
}

void gmon_trace_refresh(void)
{
	if (!gmon_trace)
		return;
	gmon_trace->tick_length = gmon_ticks_length();
	gmon_trace->latest_ticks = gmon_ticks();
}

uint64_t gmon_trace_ticks_in(uint64_t ns)
{
	enum { SPARE_BITS = 16 }; /* a day's nanoseconds can be shifted so far */
	uint64_t length = gmon_trace->tick_length >> (GMON_TICK_LENGTH_BITS - SPARE_BITS);

	return (ns << SPARE_BITS) / (length ? length : 1);
}

void gmon_trace_set_paused(enum gmon_trace_pause cause, bool is_paused)
{
	has_pause_request |= cause == GMON_PAUSED_BY_REQUEST;
	pauses[cause] = is_paused;
	if (gmon_trace)
		gmon_trace->pauses[cause] = is_paused;
}

void gmon_trace_next_epoch(void)
{
	struct gmon_trace_chunk *trace = gmon_trace;

	trace->epoch = ++gmon_trace_epoch;
	trace->flags = lasting_flags;
	trace->block_file_size = trace->lost_calls = 0;
}

void gmon_trace_warn_if_missing(void)
{
	const struct gmon_trace_settings *settings = &gmon_settings()->trace;

	if (!gmon_trace && settings->is_asked_for && settings->mode != GMON_TRACE_OFF &&
	    !lasting_flags)
		gmon_message(
			"there is no trace, because no code that ran was built with gmon-cc --trace or patched by gmon-run --trace");
}

void gmon_trace_forget(void)
{
	/* Another process may have changed this pause, in the chunk alone. */
	if (gmon_trace) {
		pauses[GMON_PAUSED_BY_REQUEST] = gmon_trace->pauses[GMON_PAUSED_BY_REQUEST];
		has_pause_request = true;
	}
	gmon_trace = NULL;
	lasting_flags = 0;
}
