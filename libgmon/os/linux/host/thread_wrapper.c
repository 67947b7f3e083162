/* SPDX-License-Identifier: MIT */
#include "os/linux/host/thread_wrapper.h"

#include <stdatomic.h>

#include "arch.h"
#include "os/arena.h"
#include "os/clock.h"
#include "os/events.h"
#include "os/linux/host/host_mask.h"
#include "os/linux/host/next.h"
#include "os/linux/kernel.h"
#include "os/linux/sampling/sample_clocks.h"
#include "os/mutex.h"
#include "os/process.h"
#include "os/runtime_instance.h"
#include "os/thread.h"

/* What pthread_create hands to the thread that it starts.  That frees it for the next one. */
struct handover {
	struct handover *next;
	_Atomic int is_in_use;
	void *(*routine)(void *);
	void *argument;
	uint64_t created_ns;
	bool signal_masked;
	gmon_mutex preparing; /* held by the creator until the event is there */
	struct gmon_perf_clock event;
};

/* LeakSanitizer does not search our memory, so it is shown the argument that waits there. */
__attribute__((weak)) void __lsan_register_root_region(const void *start, size_t size);
__attribute__((weak)) void __lsan_unregister_root_region(const void *start, size_t size);

_Atomic uintptr_t gmon_thread_root;

static struct handover *_Atomic handovers;
static GMON_THREAD_LOCAL uint64_t own_created_ns; /* or 0 */

static pthread_key_t end_key;
static bool has_end_key;

static void at_thread_end(void *unused)
{
	(void)unused;
	gmon_on_thread_end();
}

void gmon_thread_wrapper_init(void)
{
	/* glibc has room for the values of so many keys, and calls malloc for any further one. */
	enum { KEYS_WITHOUT_MALLOC = 32 };

	has_end_key = !pthread_key_create(&end_key, at_thread_end) && end_key < KEYS_WITHOUT_MALLOC;
}

/* A key's destructor runs for any value but NULL. */
void gmon_thread_watch_end(void)
{
	if (has_end_key)
		pthread_setspecific(end_key, &end_key);
}

bool gmon_thread_final_ready_ns(int id, uint64_t *ready_ns)
{
	/* Reading takes microseconds, which would show in threads that are briefer than this. */
	enum { LEAST_LIFE_NS = 1000 * 1000 };

	if (gmon_monotonic_ns() - own_created_ns < LEAST_LIFE_NS)
		return true;
	/* A seccomp filter may kill the thread for opening a file. */
	return !gmon_process_is_sandboxed() && gmon_thread_ready_ns(id, ready_ns);
}

/* Returns NULL when memory runs out. */
static struct handover *take_handover(void)
{
	struct handover *handover;

	for (handover = handovers; handover; handover = handover->next)
		if (!handover->is_in_use && !atomic_exchange(&handover->is_in_use, true))
			return handover;
	handover = gmon_arena_new(sizeof(*handover));
	if (!handover)
		return NULL;
	handover->is_in_use = true;
	handover->next = handovers;
	while (!atomic_compare_exchange_weak(&handovers, &handover->next, handover))
		;
	return handover;
}

static void free_handover(struct handover *handover)
{
	if (__lsan_unregister_root_region)
		__lsan_unregister_root_region(&handover->argument, sizeof(handover->argument));
	handover->is_in_use = false;
}

static void *start_thread(void *from_creator)
{
	/* Without us, a leak checker would find the argument for as long as the thread runs. */
	static GMON_THREAD_LOCAL void *volatile argument;
	struct handover *handover = from_creator;
	void *(*routine)(void *) = handover->routine;

	argument = handover->argument;
	own_created_ns = handover->created_ns;
	gmon_thread_root = gmon_code_address((uintptr_t)__builtin_return_address(0));
	gmon_host_mask_inherit(handover->signal_masked);
	gmon_mutex_take(&handover->preparing);

	struct gmon_perf_clock event = handover->event;

	free_handover(handover);
	gmon_on_thread();
	gmon_thread_watch_end();
	gmon_clocks_start_with(&event);
	return routine(argument);
}

/* Ordinary. */
GMON_EXPORT int pthread_create(pthread_t *id, const pthread_attr_t *attributes,
			       void *(*routine)(void *), void *argument)
{
	bool is_profiled = !gmon_is_spare_copy() && gmon_process_is_owner() && gmon_on_thread();
	struct handover *handover = is_profiled ? take_handover() : NULL;

	if (!handover)
		return gmon_next()->pthread_create(id, attributes, routine, argument);

	bool gets_event = gmon_clocks_admit_thread();

	handover->routine = routine;
	handover->argument = argument;
	handover->created_ns = gmon_monotonic_ns();
	handover->signal_masked = gmon_host_mask_is_recorded();
	handover->event = (struct gmon_perf_clock){ 0 };
	handover->preparing = 0;
	if (__lsan_register_root_region)
		__lsan_register_root_region(&handover->argument, sizeof(handover->argument));
	if (gets_event)
		gmon_mutex_take(&handover->preparing);

	int error = gmon_next()->pthread_create(id, attributes, start_thread, handover);

	if (error) {
		free_handover(handover);
	} else if (gets_event) {
		gmon_clocks_open_for(*id, &handover->event);
		gmon_mutex_release(&handover->preparing);
	}
	return error;
}
