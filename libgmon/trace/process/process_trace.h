/* SPDX-License-Identifier: MIT */
/* What all threads share of the trace: its chunk in the record, its pauses and its losses. */
#ifndef GMON_TRACE_PROCESS_PROCESS_TRACE_H
#define GMON_TRACE_PROCESS_PROCESS_TRACE_H

#include "trace/process/ticks.h"

/* It is NULL until the process's first traced call. */
extern GMON_HIDDEN struct gmon_trace_chunk *_Atomic gmon_trace;

/* Counts the restarts of the profile.  A block of an earlier epoch is thrown away. */
extern GMON_HIDDEN _Atomic uint64_t gmon_trace_epoch;

/* A plain trace has no plugin, minimum duration or monotonic clock, so an event is just stores. */
extern GMON_HIDDEN bool gmon_trace_is_plain;

/* Whether any call has been left out by a filter, or lost. */
extern GMON_HIDDEN _Atomic bool gmon_trace_has_left_out;

/* Hook path.  These note a defect in the record, so that the reader can warn of it. */
void gmon_trace_flag(enum gmon_trace_flag flag);
void gmon_trace_lose_call(void);

/* The rest need the record lock. */

/* Notes that a thread or a function stays untraced for good, because memory has run out. */
void gmon_trace_lose_events(void);

/* Returns true the first time, and does nothing after that. */
bool gmon_trace_choose_clock(void);

/* Makes the chunk unless it exists.  Fails when memory runs out. */
bool gmon_trace_open(void);

/* Brings the chunk's latest time and the length of a tick up to date. */
void gmon_trace_refresh(void);

/* Converts a time of up to a day.  The trace must be open. */
uint64_t gmon_trace_ticks_in(uint64_t ns);

/* No new call is traced while the trace is paused for any cause. */
void gmon_trace_set_paused(enum gmon_trace_pause cause, bool is_paused);

/* Starts a new epoch of the open trace. */
void gmon_trace_next_epoch(void);

/* Warns if the settings asked for a trace, and no traced code has run. */
void gmon_trace_warn_if_missing(void);

/* For the child of a fork, which opens a trace of its own at its first traced call. */
void gmon_trace_forget(void);

#endif
