/* SPDX-License-Identifier: MIT */
/*
 * The modules that the record refers to.  Each is added when an address in it
 * is first met.  The loader does not say when one has gone, so only those with
 * a startup object are trusted to be there; others are checked at each use.
 */
#ifndef GMON_RECORD_MODULES_H
#define GMON_RECORD_MODULES_H

#include "common/format/record.h"
#include "common/image.h"

struct gmon_module {
	struct gmon_module *next, *_Atomic next_loaded;
	struct gmon_module_chunk *chunk;
	uint64_t number;
	struct gmon_image image;
	struct gmon_range hooks; /* its own copy of them, if it has one */
	_Atomic bool is_trusted; /* it cannot go without our being told */

	/* The collectors keep these. */
	_Atomic bool is_in_arcs; /* slots may hold addresses in it */
	uint64_t described_reasons; /* a bit for each that an uncounted chunk gives for it */
	struct gmon_function_names *function_names; /* once the trace has needed them */

	uint8_t build_id[GMON_BUILD_ID_SIZE];
	char loader_name[];
};

/* Finds the module at an address, and adds it if it is new.  NULL for none, or no memory. */
struct gmon_module *gmon_module_at(uintptr_t address);

/* Adds a library that has just been loaded, if its file may be gone by its first sample. */
void gmon_modules_meet_if_temporary(uintptr_t address);

/* Whether the loader has a library there.  If so, gmon_module_at fails only for lack of memory. */
bool gmon_is_in_library(uintptr_t address);

/* Pins an address: gives it as the module's number and an offset.  The module may be NULL. */
static inline uint64_t gmon_module_pin(const struct gmon_module *module, uintptr_t address)
{
	return module ? gmon_pin(module->number, address - module->image.code.low) :
			GMON_MARK_UNKNOWN;
}

/* Hook path.  Whether a slot may hold the address, because its module is known and will pin it. */
bool gmon_modules_cover(uintptr_t address);

/* The rest need the record lock. */

/* Does what it takes before a slot may hold the address.  Fails when memory runs out. */
bool gmon_modules_prepare_arc(uintptr_t address);

/* The executable must be the first module.  Fails when memory runs out. */

bool gmon_modules_add_executable(void);

/* Says that the startup object with these hooks has attached its module, or has detached it. */
void gmon_modules_trust(struct gmon_range hooks, bool is_trusted);

/* Looks for modules that have gone.  The loader must not change meanwhile. */
void gmon_modules_review(void);

/* For the child of a fork. */
void gmon_modules_forget(void);

#endif
