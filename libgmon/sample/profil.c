/* SPDX-License-Identifier: MIT */
#include "sample/profil.h"

#include <limits.h>

#include "os/mutex.h"

/* Programs divide the counts by the clock tick, 100 per second. */
enum { COUNT_NS = 10 * 1000 * 1000, SCALE_ONE = 65536 };

static struct gmon_profil_buffer buffer;
static _Atomic bool on;
static gmon_mutex mutex; /* its holders have signals blocked */

void gmon_profil_set(const struct gmon_profil_buffer *wanted)
{
	gmon_mutex_take(&mutex);
	buffer = *wanted;
	on = buffer.bins && buffer.scale;
	gmon_mutex_release(&mutex);
}

bool gmon_profil_is_on(void)
{
	return on;
}

void gmon_profil_forget_threads(void)
{
	mutex = 0;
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

void gmon_profil_sample(uintptr_t pc, uint64_t time_ns, uint64_t *carry_ns)
{
	if (!on)
		return;

	uint64_t total_ns = *carry_ns + time_ns;

	*carry_ns = total_ns % COUNT_NS;
	gmon_mutex_take(&mutex);

	unsigned short *bin = on ? find_bin(pc) : NULL;

	if (bin) {
		uint64_t sum = *bin + total_ns / COUNT_NS;

		*bin = sum < USHRT_MAX ? (unsigned short)sum : USHRT_MAX;
	}
	gmon_mutex_release(&mutex);
}
