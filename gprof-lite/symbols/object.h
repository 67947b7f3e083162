/* SPDX-License-Identifier: GPL-3.0-or-later */
/* An executable or a library: its machine, its sections and its symbols. */
#ifndef SYMBOLS_OBJECT_H
#define SYMBOLS_OBJECT_H

#include "base/error.h"
#include "base/memory.h"
#include "base/notes.h"
#include "base/target.h"

#define SYSTEM_DEBUG_DIRECTORY "/usr/lib/debug"

/* Those whose call instructions we know. */
enum cpu { CPU_OTHER, CPU_X86, CPU_X86_64, CPU_ARM, CPU_AARCH64, CPU_POWERPC, CPU_RISCV };

struct section {
	const char *name;
	uint64_t low, high;
	bool is_code;
	const uint8_t *bytes; /* NULL if the file does not have them */
	struct bfd_section *handle;
};

/* An entry of the symbol table that names code, or that is undefined. */
struct raw_symbol {
	const char *name;
	const char *unit; /* the file that a local one was compiled from, or NULL */
	uint64_t address;
	uint64_t size; /* 0 if not known */
	uint32_t position; /* in the file's table */
	uint32_t unit_number; /* two units may have one name */
	bool is_global, is_function, is_stub;
	bool is_indirect; /* its code chooses the function, when the program is loaded */
};

struct raw_symbols {
	struct raw_symbol *items;
	size_t length, capacity;
};

/* Strings belong to libbfd, and last as long as the object. */
struct object {
	const char *path;
	double modified; /* seconds since 1970 */
	uint64_t size, modified_ns;
	const uint8_t *build_id;
	size_t build_id_size;
	struct target target;
	enum cpu cpu;
	bool may_move; /* it may be loaded elsewhere than it was linked for */
	bool is_stripped; /* it has at most the symbols that it exports */
	bool has_debug_information;
	bool has_system_debug_file; /* that information is a distribution's, for its own library */
	bool has_fetched_debug_file; /* it is from a server, which may have the sources too */
	uint64_t image_start; /* the link-time address of its first byte */

	ARRAY(struct section) sections; /* loaded and read-only, by address */
	struct raw_symbols defined, undefined;
	const char *symbol_table; /* the file that the defined ones are from instead, or NULL */
	const char *dwarf_path; /* the ELF file with its debug information, or NULL */
	char *missing_debug_file; /* what its debug link names in vain, or NULL */
	struct notes notes; /* on its symbols; they are for the user only if this file is chosen */
	struct bfd_files *files; /* NULL if it is known only by the names that a record has kept */
};

/* The code section that has any of the addresses from low up to high, or NULL. */
static inline const struct section *object_find_code(const struct object *object, uint64_t low,
						     uint64_t high)
{
	FOR_EACH (section, object->sections)
		if (section->is_code && low < section->high && high > section->low)
			return section;
	return NULL;
}

static inline const struct section *object_code_at(const struct object *object, uint64_t address)
{
	return object_find_code(object, address, address + 1);
}

#endif
