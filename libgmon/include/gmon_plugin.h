/* SPDX-License-Identifier: MIT */
/* A back end of your own for the trace's events; see gmon_plugin(3). */
#ifndef GMON_GMON_PLUGIN_H
#define GMON_GMON_PLUGIN_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Later versions only add members at the ends of the structures, and kinds of events. */
#define GMON_PLUGIN_VERSION 1

enum gmon_event_kind {
	GMON_EVENT_ENTRY = 1,
	GMON_EVENT_EXIT,
	GMON_EVENT_UNWOUND, /* in place of an exit, for a call that was left without a return */
	GMON_EVENT_MARK
};

struct gmon_event {
	enum gmon_event_kind kind;
	unsigned depth; /* the number of traced calls around it */
	long thread; /* the kernel's id */
	uint64_t time_ns; /* on CLOCK_MONOTONIC; 0 without time stamps */
	const void *function; /* null for a mark, and for a call of libc */
	const char *name; /* the function's symbol, or null */
	const char *text; /* of a mark, or the file of a call of libc; or null */
};

/* Either function may be null. */
struct gmon_plugin {
	unsigned version; /* GMON_PLUGIN_VERSION */
	void (*event)(const struct gmon_event *event);
	void (*finish)(void);
};

/* The plugin defines this.  It is told the runtime's version, and may decline with null. */
__attribute__((visibility("default"))) const struct gmon_plugin *gmon_plugin_open(unsigned version);

#ifdef __cplusplus
}
#endif

#endif
