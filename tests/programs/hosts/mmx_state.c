/* SPDX-License-Identifier: MIT */
/* For i386.  Hooks that run while MMX has filled the x87's stack must not overflow it. */
#include "../work.h"

FN void amid_mmx(void)
{
	KEEP();
}

int main(void)
{
	enum { STACK_FAULT = 1 << 6 };
	unsigned short status;

	REPEAT (100) {
		__asm__ volatile("pxor %%mm0, %%mm0" ::: "memory");
		amid_mmx();
	}
	__asm__ volatile("emms; fnstsw %0" : "=a"(status));
	EXPECT(!(status & STACK_FAULT));
	return 0;
}
