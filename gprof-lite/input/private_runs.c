/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "input/private_runs.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/paths.h"
#include "base/text.h"
#include "common/run_files.h"
#include "input/record_file.h"

/* Anybody can make a directory of that name in /tmp. */
static bool is_own_directory(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
}

static bool is_listed(const struct private_runs *runs, const char *records)
{
	FOR_EACH (run, *runs)
		if (!strcmp(run->records, records))
			return true;
	return false;
}

static void add_run(struct private_runs *runs, const char *path)
{
	AUTO(pointer) char *origin = concat(path, "/" GMON_PRIVATE_ORIGIN, NULL);
	AUTO(pointer) char *root = access(origin, R_OK) ? NULL : realpath(path, NULL);

	if (!root || !text_starts_with(lbasename(root), GMON_PRIVATE_PREFIX) ||
	    !is_own_directory(root))
		return;

	AUTO(pointer) char *records = concat(root, "/" GMON_PRIVATE_RESULTS "/", NULL);
	char text[2 * PATH_MAX + 2] = "";
	int fd = open(origin, O_RDONLY | O_NONBLOCK);

	if (fd < 0)
		return;
	if (read(fd, text, sizeof(text) - 2) > 0 && !is_listed(runs, records))
		ARRAY_PUSH(*runs) = (struct private_run){ xstrdup(records), xstrdup(text),
							  xstrdup(text + strlen(text) + 1) };
	close(fd);
}

/* Tries each entry of the directory that starts with the prefix, with the suffix after it. */
static void add_runs_in(struct private_runs *runs, const char *directory, const char *prefix,
			const char *suffix)
{
	DIR *entries = directory && *directory ? opendir(directory) : NULL;

	if (!entries)
		return;
	for (const struct dirent *entry; (entry = readdir(entries));)
		if (text_starts_with(entry->d_name, prefix)) {
			AUTO(pointer)
			char *path = concat(directory, "/", entry->d_name, suffix, NULL);

			add_run(runs, path);
		}
	closedir(entries);
}

void private_runs_init(struct private_runs *runs)
{
	const char *usual_places[] = { getenv("GMON_LIVE_DIR"), getenv("TMPDIR"), "/tmp", "." };

	*runs = (struct private_runs){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(usual_places); i++)
		add_runs_in(runs, usual_places[i], GMON_PRIVATE_PREFIX, "");
	/* A gmon-run that still runs shows its directory, wherever that is. */
	add_runs_in(runs, "/proc", "", "/fd/0");
}

void private_runs_fini(struct private_runs *runs)
{
	FOR_EACH (run, *runs) {
		free(run->records);
		free(run->start);
		free(run->profile);
	}
	free(runs->items);
}

bool private_run_writes_in(const struct private_run *run, const char *directory)
{
	AUTO(pointer) char *destination = text_directory_of(run->profile);

	return paths_are_one_file(destination, *directory ? directory : ".");
}

bool private_run_writes(const struct private_run *run, const char *path)
{
	const char *name = lbasename(path), *profile = lbasename(run->profile);
	AUTO(pointer) char *directory = text_directory_of(path);
	AUTO(pointer) char *record = record_path_of(profile);

	return private_run_writes_in(run, directory) &&
	       (!strcmp(name, profile) || !strcmp(name, record));
}
