/* SPDX-License-Identifier: MIT */
/* What all unit tests share. */
#ifndef UNIT_H
#define UNIT_H

#include <check.h>
#include <stdint.h>

/* Every test file adds its tests to the program that it is linked into. */
void unit_add(const TTest *test, int rounds);

/* The test sees its round as _i, which also seeds unit_random. */
#define REPEATED_TEST(name, rounds)                                                                \
	static void name##_body(int _i);                                                           \
	START_TEST(name)                                                                           \
	{                                                                                          \
		unit_seed(_i);                                                                     \
		name##_body(_i);                                                                   \
	}                                                                                          \
	END_TEST                                                                                   \
	__attribute__((constructor)) static void name##_add(void)                                  \
	{                                                                                          \
		unit_add(name, rounds);                                                            \
	}                                                                                          \
	static void name##_body(__attribute__((unused)) int _i)

#define TEST(name) REPEATED_TEST(name, 1)

void unit_seed(int seed);

/* From 0 up to, but without, the limit. */
uint32_t unit_random(uint32_t limit);

#endif
