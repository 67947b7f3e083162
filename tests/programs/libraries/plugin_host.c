/* SPDX-License-Identifier: MIT */
/* Arguments: ROUNDS, then libraries to load, run and unload in turn; "kill" ends it so. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>

#include "../work.h"

FN void use_plugin(const char *name, int rounds)
{
	void *handle = dlopen(name, RTLD_NOW);
	void (*run)(int) = handle ? (void (*)(int))dlsym(handle, "plugin_run") : NULL;

	EXPECT(run);
	printf("%p\n", (void *)run);
	run(rounds);
	EXPECT(!dlclose(handle));
}

static void *use_often(void *name)
{
	REPEAT (3000)
		use_plugin(name, 0);
	return NULL;
}

static void use_at_once(int count, char **names)
{
	pthread_t threads[count];

	REPEAT (count)
		pthread_create(&threads[round_], NULL, use_often, names[round_]);
	REPEAT (count)
		pthread_join(threads[round_], NULL);
}

int main(int argc, char **argv)
{
	if (!strcmp(argv[1], "at-once"))
		return use_at_once(argc - 2, argv + 2), 0;
	for (int i = 2; i < argc; i++) {
		if (!strcmp(argv[i], "kill"))
			raise(SIGKILL);
		use_plugin(argv[i], (int)strtol(argv[1], NULL, 10));
	}
	return 0;
}
