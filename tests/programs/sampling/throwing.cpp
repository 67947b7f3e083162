/* SPDX-License-Identifier: MIT */
/* Spends its time in the unwinder, which holds locks that a sample must not need. */
#include <stdexcept>
#include <thread>

#include "../work.h"

extern "C" FN void thrower(int depth) // NOLINT(misc-no-recursion)
{
	if (!depth)
		throw std::runtime_error("expected");
	thrower(depth - 1);
	KEEP();
}

extern "C" FN void catcher()
{
	REPEAT (20000)
		try {
			thrower(5);
		} catch (const std::runtime_error &) {
			KEEP();
		}
}

int main()
{
	std::thread other(catcher);

	catcher();
	other.join();
}
