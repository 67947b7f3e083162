/* SPDX-License-Identifier: MIT */
/* Little code and many arcs: each of 64 callers calls each of 64 callees. */
#include "../work.h"

// clang-format off
#define ROW(each, n) each(n##0) each(n##1) each(n##2) each(n##3) \
	each(n##4) each(n##5) each(n##6) each(n##7)
#define ALL(each) ROW(each, 1) ROW(each, 2) ROW(each, 3) ROW(each, 4) \
	ROW(each, 5) ROW(each, 6) ROW(each, 7) ROW(each, 8)
// clang-format on

#define CALLEE(n)                                                                                  \
	FN void callee_##n(void)                                                                   \
	{                                                                                          \
		sink += (n);                                                                       \
	}
#define ENTRY(n) callee_##n,
#define CALLER(n)                                                                                  \
	FN void caller_##n(void)                                                                   \
	{                                                                                          \
		REPEAT (64)                                                                        \
			table[round_]();                                                           \
		sink += (n);                                                                       \
	}
#define CALL(n) caller_##n();

static volatile int sink;
ALL(CALLEE)
static void (*volatile table[64])(void) = { ALL(ENTRY) };
ALL(CALLER)

int main(void)
{
	ALL(CALL)
	return 0;
}
