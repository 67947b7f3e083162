/* SPDX-License-Identifier: MIT */
/* Frames of AArch64 whose sizes depend on the length of SVE's vectors. */
#include <arm_sve.h>

#include "../work.h"

FN void inner(void *vector)
{
	svint32_t local = svdup_s32(1);

	__asm__ volatile("" : : "r"(&local), "r"(vector) : "memory");
	BURN_MS(300);
	__asm__ volatile("" : : "r"(&local) : "memory");
}

FN void outer(void)
{
	svint32_t first = svdup_s32(2), second = svdup_s32(3);

	inner(&first);
	__asm__ volatile("" : : "r"(&first), "r"(&second) : "memory");
}

int main(void)
{
	outer();
	printf("%d\n", (int)svcntb());
	return 0;
}
