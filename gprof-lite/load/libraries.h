/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the files of the modules that records name, and adds them to the symbol table. */
#ifndef LOAD_LIBRARIES_H
#define LOAD_LIBRARIES_H

#include "base/counter.h"
#include "base/notes.h"
#include "base/strings.h"
#include "input/record_chunks.h"
#include "symbols/symtab.h"

struct library_search {
	const char *sysroot; /* or NULL */
	const struct directories *debug_directories;
	struct symbol_rules rules;
	bool force; /* takes a file that has changed */
};

/* All zero is empty.  It must outlive the symbol table. */
struct libraries {
	ARRAY(struct object *) objects;
	struct strings strings;
	struct counter modules, name_uses;
};

/*
 * Returns the module's place in the table, where it is added if it is new, or
 * NO_MODULE.  Notes a file that is missing or has changed.
 */
uint32_t libraries_add(struct libraries *libraries, struct symtab *symtab,
		       const struct recorded_module *module, const char *record_path,
		       const struct library_search *search, struct notes *notes);

void libraries_fini(struct libraries *libraries);

#endif
