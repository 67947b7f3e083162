/* SPDX-License-Identifier: MIT */
/* An ifunc whose address is in data, so that its resolver runs before the PLT is relocated. */
#include "../work.h"

FN int triple(int value)
{
	return 3 * value;
}

static int (*pick(void))(int)
{
	return triple;
}

int picked(int value) __attribute__((ifunc("pick")));
int (*volatile pointer)(int) = picked;

int main(void)
{
	printf("%d\n", pointer(1) + pointer(2));
	return 0;
}
