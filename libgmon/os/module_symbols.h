/* SPDX-License-Identifier: MIT */
/* The names of a loaded library's functions.  All of it needs the record lock. */
#ifndef GMON_OS_MODULE_SYMBOLS_H
#define GMON_OS_MODULE_SYMBOLS_H

#include <stdbool.h>

#include "common/image.h"

struct gmon_module_symbol {
	const char *name;
	uint64_t address, size; /* at link time; it also ends where the next one starts */
	bool is_global;
};

typedef void gmon_symbol_visitor(const struct gmon_module_symbol *symbol);

enum gmon_symbols_result {
	GMON_SYMBOLS_VISITED,
	GMON_SYMBOLS_NOT_READ, /* as when there are too many */
	GMON_SYMBOLS_UNREADABLE, /* the file is gone, or is not the one that was loaded */
};

/* Visits the functions in the library's file, unless its tables have more than so many bytes. */
enum gmon_symbols_result gmon_symbols_of_file(const struct gmon_image *image, const char *path,
					      size_t most_bytes, gmon_symbol_visitor *visit);

/* The same for those that it exports, which are in memory. */
void gmon_symbols_in_memory(const struct gmon_image *image, size_t most_bytes,
			    gmon_symbol_visitor *visit);

#endif
