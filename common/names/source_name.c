/* SPDX-License-Identifier: MIT */
#include "common/names/source_name.h"

#include <string.h>

#include "common/names/cxx_name.h"

static bool starts_with(const char *text, const char *prefix)
{
	return !strncmp(text, prefix, strlen(prefix));
}

/* A SIMD clone's symbol is _ZGV, letters for CPU and mask, its shape, _ and the plain symbol. */
static const char *without_simd_prefix(const char *symbol)
{
	if (!starts_with(symbol, "_ZGV") || symbol[4] < 'a' || symbol[4] > 'z' ||
	    (symbol[5] != 'N' && symbol[5] != 'M'))
		return symbol;

	const char *underscore = strchr(symbol + 1, '_');

	return underscore ? underscore + 1 : symbol;
}

/* Fortran has __module_MOD_name, and puts an underscore after other names. */
static void read_c_or_fortran(struct gmon_source_name *name, const char *symbol)
{
	/* What follows a dot tells a compiler's clones apart. */
	const char *end = symbol + strcspn(symbol, ".");
	const char *infix = starts_with(symbol, "__") ? strstr(symbol + 2, "_MOD_") : NULL;

	if (infix && infix < end) {
		gmon_name_append(name, symbol + 2, (size_t)(infix - symbol) - 2);
		gmon_name_append(name, "::", 2);
		symbol = infix + strlen("_MOD_");
	} else if (end > symbol && *symbol != '_' && end[-1] == '_') {
		end--;
	}
	gmon_name_append(name, symbol, (size_t)(end - symbol));
}

/* Rust mangles as C++ does, and ends each name with a hash that reports leave out. */
static void drop_rust_hash(struct gmon_source_name *name)
{
	enum { DIGITS = 16, LENGTH = sizeof("::h") - 1 + DIGITS };

	if (name->length <= LENGTH)
		return;

	char *hash = name->text + name->length - LENGTH;

	if (starts_with(hash, "::h") &&
	    strspn(hash + strlen("::h"), "0123456789abcdef") == DIGITS) {
		*hash = '\0';
		name->length -= LENGTH;
	}
}

void gmon_source_name_of(struct gmon_source_name *name, const char *symbol)
{
	symbol = without_simd_prefix(symbol);
	gmon_name_clear(name);
	if (starts_with(symbol, "_Z")) {
		gmon_cxx_name_of(name, symbol + 2);
		drop_rust_hash(name);
	} else {
		read_c_or_fortran(name, symbol);
	}
}
