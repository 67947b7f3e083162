/* SPDX-License-Identifier: MIT */
/*
 * The grammar of mangled names, from section 5.1 of the Itanium C++ ABI, with what GCC and Clang
 * add to it.  It finds where a part of a symbol ends, and builds nothing.  So it never follows a
 * back reference, and its time is linear in the symbol's length.
 */
#ifndef GMON_NAMES_CXX_GRAMMAR_H
#define GMON_NAMES_CXX_GRAMMAR_H

#include <stdbool.h>
#include <stddef.h>

/* A symbol does not say which of these hold for it, so its reader must try them. */
enum {
	/* In an expression, A::x is "sr1AE1x" by the ABI, but GCC writes "sr1A1x". */
	GMON_CXX_GCC_SCOPES = 1,
	/* "LS_3ELi1E" is two values, unless S_ stands for a module that has an enum ELi. */
	GMON_CXX_ENUMS_OF_MODULES = 2,
	GMON_CXX_ALL_ASSUMPTIONS = 3,
};

struct gmon_cxx_cursor {
	const char *at;
	unsigned assumptions;
};

struct gmon_cxx_word {
	const char *start;
	size_t length;
};

enum gmon_cxx_part {
	GMON_CXX_TYPE,
	GMON_CXX_TEMPLATE_ARGUMENTS, /* or a lambda's parameters, with the E that closes them */
	GMON_CXX_SIGNATURE, /* all that follows a function's name, up to an E, a dot or the end */
	GMON_CXX_CALL_OFFSET,
	GMON_CXX_BACK_REFERENCE, /* after its S */
	GMON_CXX_OPTIONAL_DISCRIMINATOR,
};

/* Each moves the cursor past what it names, or returns false. */
bool gmon_cxx_skip(struct gmon_cxx_cursor *cursor, enum gmon_cxx_part part);
bool gmon_cxx_take_identifier(struct gmon_cxx_cursor *cursor, struct gmon_cxx_word *identifier);

/* These leave the cursor alone when they return false. */
bool gmon_cxx_take(struct gmon_cxx_cursor *cursor, const char *code);
bool gmon_cxx_take_one_of(struct gmon_cxx_cursor *cursor, const char *letters);

#endif
