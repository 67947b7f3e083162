/* SPDX-License-Identifier: MIT */
/*
 * The agent that gmon-run preloads.  It opens the profile, and patches modules.
 *
 * Every module's _init calls __gmon_start__ if there is one, once it is relocated and
 * before its constructors.  So no wrapper of dlopen is needed, which would break RUNPATH,
 * nor an auditor, which leaves too little static TLS for some libraries.
 */
#include "config.h"

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "agent/patcher.h"
#include "common/annotate.h"

static uint64_t run[RUN_FIELDS];
static const struct link_map *last_at_start;

/* Shells have their own getenv and setenv, so this reads and edits the environment directly. */
static char *find_value(const char *name)
{
	size_t length = strlen(name);

	for (char **entry = environ; *entry; entry++)
		if (!strncmp(*entry, name, length) && (*entry)[length] == '=')
			return *entry + length + 1;
	return NULL;
}

static void drop_start_of(const char *name, size_t length)
{
	char *value = find_value(name);

	if (!value)
		return;
	length = strnlen(value, length);
	memmove(value, value + length, strlen(value + length) + 1);
}

static bool read_run(char *text)
{
	for (size_t i = 0; i < RUN_FIELDS; i++) {
		run[i] = strtoull(text, &text, 16);
		if (*text++ != ':')
			return false;
	}
	return true;
}

static void start(void)
{
	char *text = find_value(RUN_VARIABLE);

	if (!text || !read_run(text)) {
		run[RUN_PATCHES] = false;
		return;
	}
#if HAVE_PATCHER
	if (run[RUN_PATCHES])
		patch_first_modules(run[RUN_ID]);
#endif
	gmon_launch_start(&(struct gmon_launch){ run[RUN_ID], run[RUN_START], run[RUN_IS_FIRST],
						 run[RUN_FOLLOWS] });
	for (const struct link_map *module = _r_debug.r_map; module; module = module->l_next)
		last_at_start = module;
	*text = '0';
	if (run[RUN_FOLLOWS])
		return;
	drop_start_of("LD_PRELOAD", (size_t)run[RUN_PRELOAD]);
	drop_start_of(RUN_VARIABLE, SIZE_MAX);
	drop_start_of("GMON_OUT", SIZE_MAX);
	drop_start_of("GMON_LIVE_DIR", SIZE_MAX);
}

/* A program built with -pg has a __gmon_start__ of its own, which hides ours. */
__attribute__((constructor)) static void start_once(void)
{
	static bool has_started;
	int error_before = errno;

	/* A library that does not need libc may come before it. */
	if (has_started || !environ)
		return;
	has_started = true;
	start();
	errno = error_before;
}

static bool came_by_dlopen(const struct link_map *module)
{
	while (module && module->l_prev != last_at_start)
		module = module->l_prev;
	return module && last_at_start;
}

void __gmon_start__(void);

GMON_EXPORT void __gmon_start__(void)
{
	struct dl_find_object caller;
	int error_before = errno;

	start_once();
	if (_dl_find_object(__builtin_return_address(0), &caller))
		return;
	if (came_by_dlopen(caller.dlfo_link_map))
		gmon_launch_add_library((uintptr_t)caller.dlfo_map_start);
#if HAVE_PATCHER
	if (run[RUN_PATCHES])
		patch_modules_with(caller.dlfo_link_map, run[RUN_ID]);
#endif
	errno = error_before;
}
