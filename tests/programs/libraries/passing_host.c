/* SPDX-License-Identifier: MIT */
/* Loads a copy of plugin.so that does not stay.  The arguments are words that say how. */
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/wait.h>

#include "../work.h"

static char **words;

static int has(const char *word)
{
	for (char **each = words; *each; each++)
		if (!strcmp(*each, word))
			return 1;
	return 0;
}

static int ended_well(void)
{
	int status;

	return wait(&status) > 0 && !status;
}

/* A process cannot see its own locks, so a child looks. */
static int is_locked(int fd)
{
	struct flock lock = { .l_type = F_WRLCK };

	if (!fork())
		_exit(fcntl(fd, F_GETLK, &lock) || lock.l_type == F_UNLCK);
	return ended_well();
}

int main(int argc, char **argv)
{
	char path[PATH_MAX];

	words = argv + (argc > 0);

	int fd = has("memfd") ? memfd_create("copy.so", 0) :
				open("copy.so", O_RDWR | O_CREAT, 0700);

	EXPECT(sendfile(fd, open("plugin.so", O_RDONLY), NULL, 1 << 24) > 0);
	if (has("memfd"))
		snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	else
		EXPECT(realpath("copy.so", path));

	void *handle = dlopen(path, RTLD_NOW);
	void (*run)(int) = handle ? (void (*)(int))dlsym(handle, "plugin_run") : NULL;

	EXPECT(run);
	if (has("unlink"))
		EXPECT(!unlink(path));
	if (has("reuse"))
		EXPECT(dup2(open("other.so", O_RDWR), fd) == fd);
	if (has("lock"))
		EXPECT(!lockf(fd, F_LOCK, 0));
	if (has("fork") && fork())
		return !ended_well();
	run(60);
	EXPECT(!has("lock") || is_locked(fd));
	if (has("kill"))
		raise(SIGKILL);
	return dlclose(handle);
}
