/* SPDX-License-Identifier: MIT */
/* Four inlined functions with two names between them, and names with a * in them. */
#include "../work.h"

#define INLINE __attribute__((always_inline))

namespace
{
struct First {
	static INLINE void run()
	{
		BURN_MS(50);
	}
};

struct Second {
	static INLINE void run()
	{
		BURN_MS(51);
	}
};
} // namespace

FN void take(char *text)
{
	__asm__ volatile("" : : "r"(text));
}

FN void take(char **texts)
{
	__asm__ volatile("nop" : : "r"(texts));
}

int main(int, char **argv)
{
	auto one = []() INLINE { BURN_MS(52); };
	auto other = []() INLINE { BURN_MS(53); };

	First::run();
	Second::run();
	one();
	other();
	take(*argv);
	take(argv);
}
