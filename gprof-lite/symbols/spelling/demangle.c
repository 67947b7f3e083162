/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/spelling/demangle.h"

#include "base/memory.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdint.h>

#include DEMANGLE_HEADER

#include "base/text.h"

/* In bytes.  A name can refer to its own parts, so that a short one may stand for terabytes. */
enum { LONGEST_MANGLED = 64 * 1024, LONGEST_DEMANGLED = 4 * 1024 * 1024 };

/* libiberty refuses a longer name unless told otherwise, for fear of running out of stack. */
enum { LONGEST_FOR_ANY_STACK = DEMANGLE_RECURSION_LIMIT / 2 };

struct demangling {
	const char *mangled;
	int options;
	ARRAY(char) text;
	bool has_succeeded;
	jmp_buf too_long;
};

/* This form of the demangler allocates nothing, so it may be left by a jump. */
static void append(const char *piece, size_t length, void *context)
{
	struct demangling *demangling = context;

	if (demangling->text.length + length > LONGEST_DEMANGLED)
		longjmp(demangling->too_long, 1);
	for (size_t i = 0; i < length; i++)
		ARRAY_PUSH(demangling->text) = piece[i];
}

static void *run(void *context)
{
	struct demangling *demangling = context;

	if (!setjmp(demangling->too_long))
		demangling->has_succeeded = cplus_demangle_v3_callback(
			demangling->mangled, demangling->options, append, demangling);
	return NULL;
}

/*
 * The parser may recurse at every character, and has its tables on the stack.  So has the printer,
 * with 16 bytes for each pair of a template (I) and a reference (R, O), each counted up to twice.
 */
static uint64_t stack_needed(const char *mangled)
{
	enum { FOR_PRINTING = 4 * 1024 * 1024, PER_CHARACTER = 1024, PER_PAIR = 64 };
	uint64_t templates = 0, references = 0;

	for (const char *c = mangled; *c; c++) {
		templates += *c == 'I';
		references += *c == 'R' || *c == 'O';
	}
	return FOR_PRINTING + PER_CHARACTER * (uint64_t)strlen(mangled) +
	       PER_PAIR * templates * references;
}

/* A thread is the portable way to a stack of a chosen size.  Little of it is ever touched. */
static void run_on_own_stack(struct demangling *demangling)
{
	enum { LARGEST_STACK = 1024 * 1024 * 1024 };
	uint64_t size = stack_needed(demangling->mangled);
	pthread_attr_t attributes;
	pthread_t thread;

	if (size > LARGEST_STACK || pthread_attr_init(&attributes))
		return;
	demangling->options |= DMGL_NO_RECURSE_LIMIT;
	if (!pthread_attr_setstacksize(&attributes, (size_t)size) &&
	    !pthread_create(&thread, &attributes, run, demangling))
		pthread_join(thread, NULL);
	pthread_attr_destroy(&attributes);
}

static char *demangle_cxx(const char *mangled, int options)
{
	struct demangling demangling = { mangled, .options = options };
	size_t length = strlen(mangled);

	if (length <= LONGEST_FOR_ANY_STACK)
		run(&demangling);
	else if (length <= LONGEST_MANGLED)
		run_on_own_stack(&demangling);
	if (!demangling.has_succeeded) {
		free(demangling.text.items);
		return NULL;
	}
	ARRAY_PUSH(demangling.text) = '\0';
	return demangling.text.items;
}

char *demangle(const char *mangled, bool with_parameters)
{
	int options = DMGL_ANSI | (with_parameters ? DMGL_PARAMS : 0);
	bool is_automatic = current_demangling_style == auto_demangling;

	if (!text_starts_with(mangled, "_Z") ||
	    (!is_automatic && current_demangling_style != gnu_v3_demangling))
		return cplus_demangle(mangled, options);

	/* Rust's older names are also valid in C++, so they are tried first. */
	char *name = is_automatic ? rust_demangle(mangled, options) : NULL;

	return name ? name : demangle_cxx(mangled, options);
}
