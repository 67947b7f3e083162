/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Finds the files of the modules that records name, and adds them to the symbol table. */
#ifndef LOAD_LIBRARIES_H
#define LOAD_LIBRARIES_H

#include "base/counter.h"
#include "base/notes.h"
#include "base/strings.h"
#include "load/settings.h"

/* All zero but for the first three fields.  It must outlive the symbol table. */
struct libraries {
	struct symtab *symtab;
	const struct load_settings *settings;
	struct notes *notes;
	ARRAY(struct object *) objects;
	struct strings strings;
	struct counter modules, name_uses;
	struct counter named_files; /* those whose names a record has kept */
	ARRAY(const struct kept_names *) names; /* one for each of those */
};

/*
 * Gives a module to each mapping that is used and has none yet.  A new one is added to the symbol
 * table, with a note if its file is missing or has changed.
 */
void libraries_add_all(struct libraries *libraries, const struct records *records);

void libraries_fini(struct libraries *libraries);

#endif
