/* SPDX-License-Identifier: MIT */
#include "record/threads.h"

#include <stdatomic.h>

#include "os/arena.h"
#include "os/linux/signal_stack.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/thread.h"

enum { TID_FREE = 0, TID_RESERVED = -1, LAP_YIELD_DIVISOR = 4 };

GMON_THREAD_LOCAL struct gmon_thread *gmon_self;

static struct gmon_thread *_Atomic threads;
static _Atomic long thread_count;

/*
 * The search for ended threads goes round the list in laps.  A lap that found
 * few earns the right to add entries without searching, which keeps the cost
 * per new thread constant.  Races here only make the search less even.
 */
static struct gmon_thread *_Atomic cursor;
static _Atomic long reused_in_lap, unsearched_additions;

GMON_HOOK_PATH struct gmon_thread *gmon_thread_first(void)
{
	return threads;
}

GMON_HOOK_PATH static bool take_if_ended(struct gmon_thread *thread)
{
	int tid = thread->tid;

	if (tid == TID_RESERVED)
		return false;
	if (tid != TID_FREE && !gmon_thread_has_ended(tid))
		return false;
	return atomic_compare_exchange_strong(&thread->tid, &tid, TID_RESERVED);
}

GMON_HOOK_PATH static struct gmon_thread *reuse_entry(void)
{
	while (unsearched_additions <= 0) {
		struct gmon_thread *thread = cursor;

		if (!thread) {
			long wanted = thread_count / LAP_YIELD_DIVISOR + 1;

			unsearched_additions = wanted - atomic_exchange(&reused_in_lap, 0);
			cursor = gmon_thread_first();
			continue;
		}
		cursor = thread->next;
		if (take_if_ended(thread)) {
			reused_in_lap++;
			return thread;
		}
	}
	unsearched_additions--;
	return NULL;
}

GMON_HOOK_PATH static struct gmon_thread *add_entry(void)
{
	struct gmon_thread *thread = gmon_arena_new(sizeof(*thread));

	if (!thread)
		return NULL;
	thread->tid = TID_RESERVED;
	thread->next = threads;
	while (!atomic_compare_exchange_weak(&threads, &thread->next, thread))
		;
	thread_count++;
	return thread;
}

GMON_HOOK_PATH struct gmon_thread *gmon_thread_reserve(void)
{
	if (!gmon_process_is_owner())
		return NULL;

	struct gmon_thread *thread = reuse_entry();

	return thread ? thread : add_entry();
}

GMON_HOOK_PATH void gmon_thread_release(struct gmon_thread *reserved)
{
	reserved->tid = TID_FREE;
}

GMON_HOOK_PATH void gmon_thread_adopt(struct gmon_thread *reserved)
{
	gmon_sigset mask = gmon_signals_block();

	if (gmon_self) {
		/* A signal handler's counted call came first. */
		gmon_thread_release(reserved);
	} else {
		int tid = gmon_thread_id();

		reserved->tid = tid;
		reserved->samples.are_own = false;
		gmon_ready_time_inherit(&reserved->ready_time);
		gmon_thread_record_inherit(&reserved->record);
		gmon_self = reserved;
		gmon_timer_fini(&reserved->timer);
		if (gmon_signal_stack_install(&reserved->altstack))
			gmon_timer_init(&reserved->timer, tid, mask & GMON_SIGNAL_BIT(GMON_SIGNAL));
	}
	gmon_signals_restore(mask);
}

GMON_HOOK_PATH struct gmon_thread *gmon_thread_self(void)
{
	if (!gmon_self) {
		struct gmon_thread *reserved = gmon_thread_reserve();

		if (reserved)
			gmon_thread_adopt(reserved);
	}
	return gmon_self;
}

void gmon_threads_forget(void)
{
	gmon_thread_records_forget();
	gmon_perf_clocks_forget();
	gmon_hook_table = &gmon_empty_table.table;
	gmon_self = NULL;
	threads = NULL;
	cursor = NULL;
	thread_count = 0;
	reused_in_lap = 0;
	unsearched_additions = 0;
}
