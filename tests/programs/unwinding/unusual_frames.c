/* SPDX-License-Identifier: MIT */
/* Spends its time in the function of unusual_frames.S that the argument names. */
#include <dlfcn.h>

#include "../work.h"

/* Its frame hangs from %rbp, which its callee must therefore give back. */
FN void caller(void (*spin)(long), int length)
{
	char room[length];

	FOR_MS(200)
	spin(2000000);
	__asm__ volatile("" : : "r"(room) : "memory");
}

int main(int argc, char **argv)
{
	void *function = dlsym(RTLD_DEFAULT, argv[1]);

	EXPECT(function);
	caller((void (*)(long))function, argc);
	return 0;
}
