/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "symbols/elsewhere/debug_server.h"

#include "base/memory.h"

/* A server that is down may take minutes to fail, so after one failure none is asked again. */
static bool has_given_up;

#if HAVE_LIBDEBUGINFOD
#include <dlfcn.h>
#include <elfutils/debuginfod.h>
#include <errno.h>
#include <unistd.h>

#include "base/progress.h"

/* It is not linked, because loading its thirty libraries takes longer than most reports do. */
static void *library;
static debuginfod_client *client;

#define LOADED(function) (__extension__(__typeof__(function) *) dlsym(library, #function))

/* The total is 0 or less until the server has said it. */
static int show_progress(debuginfod_client *unused, long done, long total)
{
	static long last_done, last_total;

	(void)unused;
	if (total != last_total || done < last_done) {
		progress_start("downloading", total > 0 ? (uint64_t)total : 0);
		last_done = 0;
	}
	progress_add((uint64_t)(done - last_done));
	last_done = done;
	last_total = total;
	return 0;
}

static bool start_client(struct notes *notes)
{
	library = dlopen(DEBUGINFOD_SONAME, RTLD_NOW);
	client = library ? LOADED(debuginfod_begin)() : NULL;
	if (client && !getenv(DEBUGINFOD_PROGRESS_ENV_VAR))
		LOADED(debuginfod_set_progressfn)(client, show_progress);
	if (!client)
		note(notes, "DEBUGINFOD_URLS is not used: %s; install libdebuginfod1",
		     library ? "its client cannot start" : dlerror());
	return client;
}

/* Returns a descriptor, or a negated error number. */
static int ask(struct server_request request, char **path)
{
	const uint8_t *id = request.build_id;
	int size = (int)request.build_id_size;

	if (request.kind == FETCH_SOURCE)
		return LOADED(debuginfod_find_source)(client, id, size, request.path, path);
	if (request.kind == FETCH_EXECUTABLE)
		return LOADED(debuginfod_find_executable)(client, id, size, path);
	return LOADED(debuginfod_find_debuginfo)(client, id, size, path);
}

static char *fetch(struct server_request request, struct notes *notes)
{
	char *path = NULL;

	has_given_up = !client && !start_client(notes);
	if (has_given_up)
		return NULL;

	int result = ask(request, &path);

	progress_stop();
	if (result >= 0) {
		close(result);
		return path;
	}
	/* These two are about this file alone; the second comes from DEBUGINFOD_MAXSIZE. */
	has_given_up = result != -ENOENT && result != -EFBIG;
	if (result != -ENOENT)
		note(notes, "nothing was fetched for %s%s: %s; check DEBUGINFOD_URLS, or unset it",
		     request.path, has_given_up ? " or any later file" : "", strerror(-result));
	return NULL;
}
#else
static char *fetch(struct server_request request, struct notes *notes)
{
	(void)request;
	note(notes,
	     "this gprof-lite cannot use DEBUGINFOD_URLS; install libdebuginfod-dev and build it again");
	has_given_up = true;
	return NULL;
}
#endif

char *debug_server_fetch(struct server_request request, struct notes *notes)
{
	const char *servers = getenv("DEBUGINFOD_URLS");

	if (!servers || !servers[strspn(servers, " ")] || !request.build_id_size || has_given_up)
		return NULL;
	return fetch(request, notes);
}
