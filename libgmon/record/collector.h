/* SPDX-License-Identifier: MIT */
/*
 * A collector gathers one kind of data into the record: counts, samples or a trace.  It is a row
 * of the table in collectors.c, through which the rest of the runtime tells it what happens.
 * Nothing else includes a collector, and collectors do not include each other.
 */
#ifndef GMON_RECORD_COLLECTOR_H
#define GMON_RECORD_COLLECTOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/annotate.h"
#include "os/signals.h"

struct gmon_module;
struct gmon_thread;

/* monitor(3) has the table of these states. */
enum gmon_profile_state {
	GMON_PROFILE_CLOSED,
	GMON_PROFILE_RUNNING,
	GMON_PROFILE_PAUSED, /* by moncontrol */
	GMON_PROFILE_STOPPED, /* by monitor */
};

/* What a collector that takes samples tells the others about one. */
struct gmon_sample_note {
	uintptr_t stack_pointer;
	uint64_t period_ns;
	uint64_t periods; /* of the thread's CPU time that the sample stands for */
	uint64_t profiler_periods; /* the runtime's own part of them, once it is recorded */
};

/*
 * Blocks that a collector keeps in a file of its own, from GMON_BLOCKS_START on.  They are too many
 * to copy at exit, so the final record is written around them, in that same file if it can be.
 */
struct gmon_block_source {
	/* Gives that file another name, and opens it for writing.  Negative if it cannot. */
	int (*link)(const char *path);

	/* Completes the blocks in the final record, up to *end.  Returns 0 or an error number. */
	int (*write)(int fd, uint64_t *end);

	/* Removes the collector's file, after the last save has succeeded. */
	void (*remove)(void);
};

/* One saving of the profile, which the collectors see first. */
struct gmon_save {
	bool is_last; /* the profile is closing */
	const struct gmon_block_source *blocks; /* a collector that has some sets this */
};

/* Room in the entry of every thread.  Its address is the key that gmon_thread_state takes. */
struct gmon_thread_room {
	size_t size;
};

/* Any function may be NULL.  They run under the record lock unless their comments say otherwise. */
struct gmon_collector {
	/* For the state that it keeps for each thread.  This is never NULL. */
	const struct gmon_thread_room *thread_room;

	/*
	 * A profile starts, or starts over, and is not running yet.  drop empties your chunks
	 * before the process's totals are cleared, so that a live reader never finds data without
	 * totals.  start follows, once the record is ready for the new profile.
	 */
	void (*drop)(void);
	void (*start)(bool was_closed);

	/* Gather only in the running state.  This follows every control call, and so may repeat. */
	void (*set_state)(enum gmon_profile_state state);

	/* Bring the record up to date before it is saved, and then copy your chunks to the file. */
	void (*save)(struct gmon_save *save);
	void (*write)(void);

	/* Signal-safe.  The process is in _exit, so the live record is all that will be left. */
	void (*sudden_exit)(void);

	/*
	 * In the child of a fork, whose record is empty: forget all that points into the parent's.
	 * Other threads may have been anywhere in your code.  set_state follows.
	 */
	void (*fork_child)(void);

	/*
	 * In the thread itself, without the lock.  The first is hook path, and signals are blocked
	 * for it; the mask is the thread's own.  Your state may be that of a thread that has ended.
	 */
	void (*thread_start)(struct gmon_thread *thread, gmon_sigset mask);
	void (*thread_end)(struct gmon_thread *thread);

	/* The record has met a module, perhaps not for the first time; or has found it gone. */
	void (*module_load)(struct gmon_module *module);
	void (*module_unload)(struct gmon_module *module);

	/* For calls of the host's code, such as a plugin.  No lock is held around these. */
	void (*after_open)(void);
	void (*before_close)(void);
	void (*after_close)(void);

	/*
	 * Hook path, without the lock.  Between these, the calling thread works for the runtime
	 * with signals blocked, so its calls and its time are not the host's.  They nest.  Counting
	 * needs neither, because the record lock itself gives the hook an empty table.
	 */
	void (*enter_runtime)(void);
	void (*leave_runtime)(void);

	/* In the sampler's handler, without the lock: a sample was taken, or has been recorded. */
	void (*sample_taken)(const struct gmon_sample_note *note);
	void (*sample_recorded)(const struct gmon_sample_note *note);

	/*
	 * Update what the reader of a running or killed process should find.  The sampler calls
	 * this as recording starts or stops, and now and then with a sample; an idle process has
	 * none.
	 */
	void (*refresh)(void);
};

/* It ends with NULL. */
extern GMON_HIDDEN const struct gmon_collector *const gmon_collectors[];

#define GMON_FOR_EACH_COLLECTOR(row)                                                               \
	for (const struct gmon_collector *const *(row) = gmon_collectors; *(row); (row)++)

/* Makes the call on each collector that has the function: GMON_TELL_COLLECTORS(start, (true)). */
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments come with theirs
#define GMON_TELL_COLLECTORS(function, arguments)                                                  \
	do {                                                                                       \
		GMON_FOR_EACH_COLLECTOR (row)                                                      \
			if ((*row)->function)                                                      \
				(*row)->function arguments;                                        \
	} while (0)
// NOLINTEND(bugprone-macro-parentheses)

#endif
