/* SPDX-License-Identifier: MIT */
/*
 * A program, the library that it loads (OUTER), and one that this needs (INNER).
 * The last one's constructor calls the other, or does what the environment says.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>

#include "../work.h"

void called_early(void);

#if defined OUTER
FN void called_early(void)
{
	static volatile int calls;

	calls++;
#ifdef REPLACEMENT
	puts("another version");
#endif
}
#elif defined INNER
static void *keep_calling(void *unused)
{
	for (;;)
		called_early();
	return unused;
}

void construct(void);

__attribute__((constructor)) void construct(void)
{
	pthread_t thread;

	if (getenv("REPLACE"))
		EXPECT(!rename("replacement.so", "libouter.so"));
	if (getenv("THREAD"))
		EXPECT(!pthread_create(&thread, NULL, keep_calling, NULL));
	called_early();
}
#else
int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *library = dlopen(argv[i], RTLD_NOW);

		if (library)
			((void (*)(void))dlsym(library, "called_early"))();
		puts(library ? "loaded" : "failed");
	}
	return 0;
}
#endif
