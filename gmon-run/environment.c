/* SPDX-License-Identifier: MIT */
#include "environment.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/protocol.h"

/* Without counts, samples are the whole cost: up to 35 microseconds each in a virtual machine. */
#define TIMES_ONLY_RATE "500"

char *installed_file(const char *name)
{
	AUTO(pointer) char *own = realpath("/proc/self/exe", NULL);

	if (!own)
		err(EXIT_OWN_FAILURE, "/proc must be mounted: /proc/self/exe");
	return formatted("%.*s%s", (int)(basename(own) - own), own, name);
}

/* Puts the items in front of a variable's list, and returns how many characters that has added. */
static size_t prepend(const char *name, const char *items)
{
	const char *before = getenv(name);
	bool has_others = before && *before;
	AUTO(pointer)
	char *value = formatted("%s%s%s", items, has_others ? ":" : "", has_others ? before : "");

	setenv(name, value, true);
	return strlen(items) + has_others;
}

/*
 * LD_PRELOAD cannot hold a space, so a directory that has one is reached through a link.
 * The last resort is the library path, which the program may well replace for its children.
 */
static char *preload_directory(const struct run_directory *run)
{
	AUTO(pointer) char *directory = installed_file("");
	AUTO(pointer) char *link = formatted("%s/lib", run->root);

	if (!strchr(directory, ' '))
		return formatted("%s", directory);
	/* A child under another user id must get through, too. */
	if (!strpbrk(link, " :$") && !symlink(directory, link) &&
	    !chmod(run->root, S_IRWXU | S_IXGRP | S_IXOTH))
		return formatted("%s/", link);
	prepend("LD_LIBRARY_PATH", directory);
	return formatted("%s", "");
}

static size_t preload(const char *directory, const char *name)
{
	AUTO(pointer) char *path = installed_file(name);
	AUTO(pointer) char *item = formatted("%s%s", directory, name);

	if (access(path, R_OK))
		err(EXIT_OWN_FAILURE, "this gmon-run is not installed, or not whole: %s", path);
	return prepend("LD_PRELOAD", item);
}

void environment_prepare(const struct options *options, const struct program *program,
			 const struct run_directory *run)
{
	AUTO(pointer) char *directory = preload_directory(run);
	size_t preloaded = options->settings.trace.libc_groups ?
				   preload(directory, "libgmon-calls-lean.so") :
				   0;

	preloaded += preload(directory, "libgmon-run.so");
	preloaded += preload(directory, "libgmon-lean.so");
	if (!options->counts)
		setenv("GMON_RATE", TIMES_ONLY_RATE, false);
	/* AddressSanitizer refuses to run behind a preloaded library, and any child may use it. */
	if (program->needs_asan || !options->ignores_children)
		prepend("ASAN_OPTIONS", "verify_asan_link_order=0");

	AUTO(pointer)
	char *value = formatted("1:%x:%x:%" PRIx64 ":%" PRIx64 ":%zx:", !options->ignores_children,
				options->counts, run->run_id, nanoseconds_since_1970(), preloaded);

	setenv(RUN_VARIABLE, value, true);
}
