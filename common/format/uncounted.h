/* SPDX-License-Identifier: MIT */
/* The chunk that says which code has no call counts, and why; see gmon.rec(5). */
#ifndef GMON_FORMAT_UNCOUNTED_H
#define GMON_FORMAT_UNCOUNTED_H

#include <stdbool.h>
#include <stdint.h>

/* The numbers are in records, so new ones go at the end of their group. */
enum gmon_reason {
	GMON_REASON_NONE,

	/* These are for whole modules. */
	GMON_REASON_NOT_BUILT,
	GMON_REASON_NOT_ASKED,
	GMON_REASON_UNSEEN,
	GMON_REASON_SYSTEM_LIBRARY,
	GMON_REASON_MODULE_EXCLUDED,
	GMON_REASON_NEEDED_BY_HOOKS,
	GMON_REASON_COUNTS_ITSELF,
	GMON_REASON_UNREADABLE,
	GMON_REASON_DAMAGED,
	GMON_REASON_NO_SECTIONS,
	GMON_REASON_GO,
	GMON_REASON_TOO_LARGE,
	GMON_REASON_HIDDEN_HANDLERS,
	GMON_REASON_NO_FUNCTIONS,
	GMON_REASON_NO_PLANNER,
	GMON_REASON_PLANNER_FAILED,
	GMON_REASON_INTERRUPTED,
	GMON_REASON_CODE_DIFFERS,
	GMON_REASON_NO_ROOM,
	GMON_REASON_FORBIDDEN,
	GMON_REASON_SHADOW_STACK,
	GMON_REASON_MAY_BE_RUNNING,
	GMON_REASON_PATCHED_LATE,

	/* These are for ranges of a module's code. */
	GMON_REASON_FUNCTION_EXCLUDED = 32,
	GMON_REASON_UNDECODABLE,
	GMON_REASON_TOO_SHORT,
	GMON_REASON_JUMPED_INTO,
	GMON_REASON_UNMOVABLE,
	GMON_REASON_LOOPS_TO_START,
	GMON_REASON_WRITABLE,
	GMON_REASON_COPIED,
	GMON_REASON_FRAGMENT,
	GMON_REASON_NO_FUNCTION,
	GMON_REASON_RESOLVER,
	GMON_REASON_SANITIZER,
	GMON_REASONS,
};

/* A module may have several of these chunks, which all hold. */
struct gmon_uncounted_chunk {
	uint64_t module; /* 0 stands for each module that has no such chunk of its own */
	uint64_t reason; /* for all of its code; with none, all but the ranges is counted */
	/* The ranges follow. */
};

/* A range is about the functions that start in it.  Its addresses are link-time ones. */
struct gmon_uncounted_range {
	uint64_t low, high;
	uint64_t reason; /* none in unused room */
};

/* Whether a range with this reason has functions that were to be patched, and could not be. */
static inline bool gmon_reason_is_failure(uint64_t reason)
{
	return reason >= GMON_REASON_UNDECODABLE && reason <= GMON_REASON_COPIED;
}

/* A clause whose subject is the module or the function.  The number may be of a later release. */
static inline const char *gmon_reason_text(uint64_t reason)
{
	static const char *const texts[GMON_REASONS] = {
		[GMON_REASON_NOT_BUILT] = "it was compiled without the flag",
		[GMON_REASON_NOT_ASKED] = "gmon-run was not asked to count",
		[GMON_REASON_UNSEEN] =
			"gmon-run was not told of its arrival, as happens with dlmopen, without the usual startup files, and in a -pg program",
		[GMON_REASON_SYSTEM_LIBRARY] = "it is a library of the system",
		[GMON_REASON_MODULE_EXCLUDED] = "the option --exclude-module leaves it out",
		[GMON_REASON_NEEDED_BY_HOOKS] = "the profiler itself needs it",
		[GMON_REASON_COUNTS_ITSELF] =
			"it was linked for profiling, so it counts calls itself, but only in code that was also compiled for that",
		[GMON_REASON_UNREADABLE] = "its file was gone, or could not be read",
		[GMON_REASON_DAMAGED] = "its file is damaged, or is not for this machine",
		[GMON_REASON_NO_SECTIONS] = "it has no table of sections",
		[GMON_REASON_GO] = "it is from Go, whose runtime must know all code that runs",
		[GMON_REASON_TOO_LARGE] = "it reaches beyond 2 GB",
		[GMON_REASON_HIDDEN_HANDLERS] =
			"it handles exceptions, and its unwind table has no index",
		[GMON_REASON_NO_FUNCTIONS] = "no symbol or unwind entry shows a function in it",
		[GMON_REASON_NO_PLANNER] = "the process could not reach gmon-run",
		[GMON_REASON_PLANNER_FAILED] =
			"the planner was killed or crashed, or lacked memory or disk space",
		[GMON_REASON_INTERRUPTED] = "a signal interrupted its planning",
		[GMON_REASON_CODE_DIFFERS] = "its code in memory is not that of the file",
		[GMON_REASON_NO_ROOM] = "there is no free memory near it",
		[GMON_REASON_FORBIDDEN] = "the system forbids changing code",
		[GMON_REASON_SHADOW_STACK] = "the process has a shadow stack",
		[GMON_REASON_MAY_BE_RUNNING] = "a thread that started early may be running it",
		[GMON_REASON_PATCHED_LATE] =
			"constructors may have called it before it was patched",
		[GMON_REASON_FUNCTION_EXCLUDED] =
			"the option --include-function or --exclude-function leaves it out",
		[GMON_REASON_UNDECODABLE] = "it cannot be decoded",
		[GMON_REASON_TOO_SHORT] = "it is too short",
		[GMON_REASON_JUMPED_INTO] = "its first bytes are jumped into",
		[GMON_REASON_UNMOVABLE] = "its first instructions cannot be moved",
		[GMON_REASON_LOOPS_TO_START] =
			"it may jump back to its own start, which would count as a call",
		[GMON_REASON_WRITABLE] = "its code is writable",
		[GMON_REASON_COPIED] = "V8 runs a copy of it at another address",
		[GMON_REASON_FRAGMENT] = "it is part of a function, or the start of the program",
		[GMON_REASON_NO_FUNCTION] = "no symbol or unwind entry shows it to be a function",
		[GMON_REASON_RESOLVER] = "the loader may call it before it is patched",
		[GMON_REASON_SANITIZER] = "it is part of a sanitizer",
	};

	return reason < GMON_REASONS && texts[reason] ? texts[reason] :
							"the reason is one of a later release";
}

#endif
