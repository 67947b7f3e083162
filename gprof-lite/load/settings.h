/* SPDX-License-Identifier: GPL-3.0-or-later */
/* Which files to read, and how.  Each field is an option of gprof-lite(1). */
#ifndef LOAD_SETTINGS_H
#define LOAD_SETTINGS_H

#include "input/classic_file.h"
#include "symbols/symtab_build.h"

struct load_settings {
	const char *executable; /* or NULL, and then the records name it */
	const char *preferred_program; /* or NULL; of several, choose one with its name */
	struct string_list profiles; /* with none, the newest run is looked for */
	enum classic_format format;
	bool force;
	bool has_load_address;
	uint64_t load_address;

	const char *symbol_table; /* a listing by nm, to use in place of the executable's symbols */
	struct symbol_rules symbol_rules;
	struct string_list debug_directories;
	const char *sysroot;
	struct string_list gcov_files;
	const char *file_map;

	bool only_describes; /* the files are just listed, so they need not fit the executable */
	bool needs_sum; /* keep what it takes to write all the files as one */
};

#endif
