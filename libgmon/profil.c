/* SPDX-License-Identifier: MIT */
#include "profil.h"

#include <limits.h>
#include <sched.h>

/* Programs divide the counts by the clock tick, 100 per second. */
enum { COUNT_NS = 10 * 1000 * 1000, SCALE_ONE = 65536 };

static struct gmon_profil_buffer buffer;
static _Atomic bool on;
static _Atomic int handlers_inside;

void gmon_profil_set(const struct gmon_profil_buffer *wanted)
{
	on = false;
	while (handlers_inside)
		sched_yield();
	buffer = *wanted;
	on = buffer.bins && buffer.scale;
}

bool gmon_profil_is_on(void)
{
	return on;
}

void gmon_profil_forget_threads(void)
{
	handlers_inside = 0;
}

static unsigned short *find_bin(uintptr_t pc)
{
	uint64_t scaled;

	if (pc < buffer.offset ||
	    __builtin_mul_overflow((pc - buffer.offset) / 2, buffer.scale, &scaled))
		return NULL;

	uint64_t index = scaled / SCALE_ONE;

	return index < buffer.size_bytes / sizeof(*buffer.bins) ? &buffer.bins[index] : NULL;
}

static void add_without_wrapping(unsigned short *bin, long count)
{
	unsigned short old = __atomic_load_n(bin, __ATOMIC_RELAXED), sum;

	do
		sum = count < USHRT_MAX - old ? (unsigned short)(old + count) : USHRT_MAX;
	while (!__atomic_compare_exchange_n(bin, &old, sum, true, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED));
}

void gmon_profil_sample(uintptr_t pc, long time_ns, long *carry_ns)
{
	if (!on)
		return;

	long total_ns = *carry_ns + time_ns;

	*carry_ns = total_ns % COUNT_NS;
	handlers_inside++;

	unsigned short *bin = on ? find_bin(pc) : NULL;

	if (bin)
		add_without_wrapping(bin, total_ns / COUNT_NS);
	handlers_inside--;
}
