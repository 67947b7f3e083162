/* SPDX-License-Identifier: MIT */
/*
 * A library that has its own use for the names in the macro NAMES, as variables or with FUNCTIONS
 * as functions; and without LIBRARY its host, which links it or is told its path.
 */
#ifndef NAMES
#define NAMES OWN(monitor)
#endif

int count_own(void);

#ifdef LIBRARY
#ifdef FUNCTIONS
#define OWN(name)                                                                                  \
	__attribute__((no_instrument_function)) double name(double half);                          \
	double name(double half)                                                                   \
	{                                                                                          \
		return 2 * half;                                                                   \
	}
#define IS_OWN(name) (name(21) == 42)
#else
#define OWN(name) int name = 41;
#define IS_OWN(name) (++(name) == 42)
#endif
NAMES
#undef OWN

int count_own(void)
{
	int count = 0;

#define OWN(name) count += IS_OWN(name); /* NOLINT(bugprone-macro-parentheses) */
	NAMES
	return count;
}
#else
#include <dlfcn.h>
#include <stdio.h>

#ifdef FUNCTIONS
double monitor(double half);
#endif

int main(int argc, char **argv)
{
#ifdef LOADS
	int (*count)(void) = (int (*)(void))dlsym(dlopen(argv[argc - 1], RTLD_NOW), "count_own");
#else
	int (*count)(void) = count_own;

	(void)argc;
	(void)argv;
#endif
#ifdef FUNCTIONS
	if (monitor(21) != 42)
		return 1;
#endif
	printf("%d\n", count());
	return 0;
}
#endif
