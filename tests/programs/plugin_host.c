/* SPDX-License-Identifier: MIT */
/* Arguments: ROUNDS, then libraries to load, run and unload in turn; "kill" ends it so. */
#include <dlfcn.h>
#include <signal.h>

#include "work.h"

FN void use_plugin(const char *name, int rounds)
{
	void *handle = dlopen(name, RTLD_NOW);
	void (*run)(int) = handle ? (void (*)(int))dlsym(handle, "plugin_run") : NULL;

	EXPECT(run);
	printf("%p\n", (void *)run);
	run(rounds);
	EXPECT(!dlclose(handle));
}

int main(int argc, char **argv)
{
	for (int i = 2; i < argc; i++) {
		if (!strcmp(argv[i], "kill"))
			raise(SIGKILL);
		use_plugin(argv[i], atoi(argv[1]));
	}
	return 0;
}
