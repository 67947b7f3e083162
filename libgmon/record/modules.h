/* SPDX-License-Identifier: MIT */
/*
 * The modules that the record refers to.  Each is entered when an address in it
 * is first met.  The loader does not say when one has gone, so only those with
 * a startup object are trusted to be there; others are checked at each use.
 */
#ifndef GMON_RECORD_MODULES_H
#define GMON_RECORD_MODULES_H

#include "common/elf/image.h"
#include "common/format/record.h"

struct gmon_module {
	struct gmon_module *next, *_Atomic next_loaded;
	struct gmon_module_chunk *chunk;
	uint64_t number;
	struct gmon_image image;
	struct gmon_range hooks; /* its own copy of them, if it has one */
	_Atomic bool is_trusted, is_in_arcs;
	uint64_t described_reasons; /* a bit for each that an uncounted chunk gives for it */
	struct gmon_symbols *symbols; /* once the trace has needed names */
	uint8_t build_id[GMON_BUILD_ID_SIZE];
	char loader_name[];
};

/* NULL outside all modules, or when memory runs out. */
struct gmon_module *gmon_module_at(uintptr_t address);

/* Where that gave NULL: true if memory ran out, and false for code that is in no module. */
bool gmon_is_in_library(uintptr_t address);

/* The module may be NULL. */
static inline uint64_t gmon_module_pin(const struct gmon_module *module, uintptr_t address)
{
	return module ? gmon_pin(module->number, address - module->image.code.low) :
			GMON_MARK_UNKNOWN;
}

/* Hook path.  Whether a slot can take the address as it is. */
bool gmon_modules_cover(uintptr_t address);

/* The rest need the record lock. */

/* Makes that so, as far as it can be.  This and the next fail when memory runs out. */
bool gmon_modules_prepare_arc(uintptr_t address);

bool gmon_modules_add_executable(void);

/* For the startup object of the module that has these hooks. */
void gmon_modules_trust(struct gmon_range hooks, bool is_trusted);

/* Looks for those that have gone.  Also needs the lock that dl_iterate_phdr takes. */
void gmon_modules_review(void);

/* For the child of a fork. */
void gmon_modules_forget(void);

#endif
