/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/source_search.h"

#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"
#include "symbols/elsewhere/debug_server.h"

static char *real_file(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) ? realpath(path, NULL) : NULL;
}

static char *search_directories(const char *name, const char *directories)
{
	char *found = NULL;

	while (*directories && !found) {
		int length = (int)strcspn(directories, ":");
		AUTO(pointer) char *path = text_format("%.*s/%s", length, directories, name);

		found = length ? real_file(path) : NULL;
		directories += length + (directories[length] == ':');
	}
	return found ? found : real_file(name);
}

char *source_search(const char *recorded_path, const char *directories)
{
	char *found = real_file(recorded_path);

	/* Try the longest tail of the path first, since a tree may have two files named util.c. */
	for (const char *rest = recorded_path; !found && *rest;) {
		rest += strspn(rest, "/\\");
		found = search_directories(rest, directories);
		rest += strcspn(rest, "/\\");
	}
	return found;
}

char *source_fetch(const char *recorded_path, const struct symtab *symtab, struct notes *notes)
{
	char *found = NULL;

	FOR_EACH (module, symtab->modules) {
		const struct object *object = module->object;

		/* The lines of the system's libraries are not read. */
		if (!found && *recorded_path == '/' && object && object->has_fetched_debug_file &&
		    (module->has_calls || !object->has_system_debug_file))
			found = debug_server_fetch(
				(struct server_request){ FETCH_SOURCE, object->build_id,
							 object->build_id_size, recorded_path },
				notes);
	}
	return found;
}
