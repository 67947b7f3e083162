/* SPDX-License-Identifier: MIT */
#include "environment.h"

#include <unistd.h>

#include "kernel.h"
#include "protocol.h"

char *installed_file(const char *name)
{
	AUTO(pointer) char *own = realpath("/proc/self/exe", NULL);

	if (!own)
		err(EXIT_OWN_FAILURE, "/proc must be mounted: /proc/self/exe");
	return formatted("%.*s%s", (int)(basename(own) - own), own, name);
}

/* Returns how much it has put in front. */
static size_t prepend(const char *name, const char *items)
{
	const char *before = getenv(name);
	bool has_others = before && *before;
	AUTO(pointer)
	char *value = formatted("%s%s%s", items, has_others ? ":" : "", has_others ? before : "");

	setenv(name, value, true);
	return strlen(items) + has_others;
}

static size_t preload(const char *name)
{
	AUTO(pointer) char *path = installed_file(name);

	if (access(path, R_OK))
		err(EXIT_OWN_FAILURE, "this gmon-run is not installed, or not whole: %s", path);
	/* LD_PRELOAD cannot hold a space. */
	return prepend("LD_PRELOAD", strchr(path, ' ') ? name : path);
}

void environment_prepare(const struct options *options, const struct program *program,
			 uint64_t run_id)
{
	AUTO(pointer) char *directory = installed_file("");
	size_t preloaded = options->settings.trace.libc_groups ? preload("libgmon-calls.so") : 0;

	preloaded += preload("libgmon-run.so");
	preloaded += preload("libgmon.so.0");
	if (strchr(directory, ' '))
		prepend("LD_LIBRARY_PATH", directory);
	/* It would refuse to run behind another library. */
	if (program->needs_asan)
		prepend("ASAN_OPTIONS", "verify_asan_link_order=0");

	AUTO(pointer)
	char *run = formatted("1:%x:%x:%" PRIx64 ":%" PRIx64 ":%zx:", !options->ignores_children,
			      options->counts, run_id, gmon_clock_ns(CLOCK_REALTIME), preloaded);

	setenv(RUN_VARIABLE, run, true);
}
