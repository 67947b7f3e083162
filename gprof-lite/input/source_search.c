/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/source_search.h"

#include <sys/stat.h>

#include "base/memory.h"
#include "base/text.h"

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
