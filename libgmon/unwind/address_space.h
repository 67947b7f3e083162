/* SPDX-License-Identifier: MIT */
/*
 * All that the unwinder needs to know about the process whose stacks it walks.  That need not be
 * the process in which the unwinder runs.
 */
#ifndef GMON_UNWIND_ADDRESS_SPACE_H
#define GMON_UNWIND_ADDRESS_SPACE_H

#include "common/agent/detours.h"
#include "common/image.h"

/* An executable or a library, as the unwinder sees it. */
struct gmon_code_module {
	const struct gmon_image *image;
	/*
	 * A frame in the module is named by this number plus its distance from the start of the
	 * image.  Rules are cached by that name, so no other code may ever get the same one.
	 */
	uint64_t first_name;
	struct gmon_range hooks; /* its own copy of the profiler's hooks, if it has one */
};

/* All but the first three members may be zero. */
struct gmon_address_space {
	const struct gmon_memory *memory;
	/* Returns false for an address in no module. */
	bool (*find_module)(const struct gmon_address_space *space, uintptr_t address,
			    struct gmon_code_module *module);
	/* Whether 8 bytes are the system's code for returning from a signal handler. */
	bool (*is_signal_return)(const void *code);
	uintptr_t thread_root; /* where libc calls the routines of threads; a stack ends there */
	struct gmon_range hook_path; /* the code that the profiler's hooks run */
	const struct gmon_detours *detours; /* the list of gmon-run's stubs */
	uintptr_t tail_call_return; /* where the call that gmon_detour_tail_call makes returns */
};

/*
 * Maps an address in a stub of gmon-run back to the instruction that was moved there, or to 0 if
 * it is in the profiler's part of the stub.  Any other address stays as it is.
 */
static inline uintptr_t gmon_detours_origin(const struct gmon_detours *detours, uintptr_t address)
{
	/* The agent sets the size last, so it is read before the start. */
	for (; detours; detours = detours->next) {
		size_t size = detours->size;

		if (address - detours->start < size)
			break;
	}
	if (!detours)
		return address;

	size_t low = 0, high = detours->row_count;

	while (high - low > 1) {
		size_t middle = low + (high - low) / 2;

		if (detours->rows[middle].offset <= address - detours->start)
			low = middle;
		else
			high = middle;
	}
	return detours->rows[low].origin ? detours->rows[low].origin + detours->bias : 0;
}

#endif
