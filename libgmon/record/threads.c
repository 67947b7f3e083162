/* SPDX-License-Identifier: MIT */
#include "record/threads.h"

#include <stdatomic.h>

#include "os/arena.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/thread.h"

GMON_THREAD_LOCAL struct gmon_thread *gmon_self;

static struct gmon_thread *_Atomic threads;
static _Atomic long thread_count;

/*
 * The search for ended threads goes round the list in laps.  If a lap finds less than a quarter of
 * the entries free, the rest of that quarter is added without searching.  That keeps the cost for
 * each new thread constant.  Races here only make the search less even.
 */
enum { LAP_YIELD_DIVISOR = 4 };
static struct gmon_thread *_Atomic cursor;
static _Atomic long reused_in_lap, unsearched_additions;

GMON_HOOK_PATH struct gmon_thread *gmon_thread_first(void)
{
	return threads;
}

GMON_INLINE size_t aligned(size_t size)
{
	return (size + _Alignof(max_align_t) - 1) & -_Alignof(max_align_t);
}

/* Where a collector's state starts in an entry.  For NULL, that is the size of the entry. */
GMON_HOOK_PATH static size_t state_offset(const struct gmon_thread_room *room)
{
	size_t offset = aligned(sizeof(struct gmon_thread));

	for (size_t i = 0; gmon_collectors[i] && gmon_collectors[i]->thread_room != room; i++)
		offset += aligned(gmon_collectors[i]->thread_room->size);
	return offset;
}

GMON_HOOK_PATH void *gmon_thread_state(struct gmon_thread *thread,
				       const struct gmon_thread_room *room)
{
	return (char *)thread + state_offset(room);
}

GMON_HOOK_PATH static struct gmon_thread *reuse_entry(int tid)
{
	while (unsearched_additions <= 0) {
		struct gmon_thread *thread = cursor;

		if (!thread) {
			long wanted = thread_count / LAP_YIELD_DIVISOR + 1;

			unsearched_additions = wanted - atomic_exchange(&reused_in_lap, 0);
			cursor = threads;
			continue;
		}

		int earlier_tid = thread->tid;

		cursor = thread->next;
		if (gmon_thread_has_ended(earlier_tid) &&
		    atomic_compare_exchange_strong(&thread->tid, &earlier_tid, tid)) {
			reused_in_lap++;
			return thread;
		}
	}
	unsearched_additions--;
	return NULL;
}

GMON_HOOK_PATH static struct gmon_thread *add_entry(int tid)
{
	struct gmon_thread *thread = gmon_arena_new(state_offset(NULL));

	if (!thread)
		return NULL;
	thread->tid = tid;
	thread->next = threads;
	while (!atomic_compare_exchange_weak(&threads, &thread->next, thread))
		;
	thread_count++;
	return thread;
}

GMON_HOOK_PATH struct gmon_thread *gmon_thread_join(void)
{
	if (gmon_self)
		return gmon_self;

	gmon_sigset mask = gmon_signals_block();

	/* A signal handler's counted call may have come first. */
	if (!gmon_self) {
		int tid = gmon_thread_id();
		struct gmon_thread *thread = reuse_entry(tid);

		gmon_self = thread ? thread : add_entry(tid);
		if (gmon_self) {
			gmon_thread_record_inherit(&gmon_self->record);
			GMON_TELL_COLLECTORS(thread_start, (gmon_self, mask));
		}
	}
	gmon_signals_restore(mask);
	return gmon_self;
}

GMON_HOOK_PATH struct gmon_thread *gmon_thread_self(void)
{
	return gmon_self || !gmon_process_is_owner() ? gmon_self : gmon_thread_join();
}

void gmon_threads_forget(void)
{
	gmon_thread_records_forget();
	gmon_self = NULL;
	threads = NULL;
	cursor = NULL;
	thread_count = 0;
	reused_in_lap = 0;
	unsearched_additions = 0;
}
