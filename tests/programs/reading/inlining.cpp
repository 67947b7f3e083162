// SPDX-License-Identifier: MIT
// One of several units with inlined calls.  -DUNIT=NAME names its function, which may be main.
#define JOIN(a, b) a##b
#define NAMED(start, unit) JOIN(start, unit)

extern volatile int sink;

static inline __attribute__((always_inline)) void NAMED(step_of_, UNIT)(int n)
{
	for (int i = 0; i < n; i++)
		sink = sink * 3 + i;
}

static inline __attribute__((always_inline)) void NAMED(loop_of_, UNIT)(int n)
{
	while (sink < n) {
		if (__builtin_expect(sink == 77, 0))
			NAMED(step_of_, UNIT)(sink);
		sink = sink + 1;
	}
}

int UNIT()
{
	NAMED(loop_of_, UNIT)(sink);
	if (sink)
		NAMED(step_of_, UNIT)(9);
	return 0;
}

__attribute__((weak)) volatile int sink;
