/* SPDX-License-Identifier: MIT */
#include "out_directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "common/format/record.h"
#include "common/run_files.h"
#include "common/settings/pattern.h"

/* It shows that the directory was made for runs, so that the profiles in it may be removed. */
#define MARK_NAME ".gmon-run"

static bool has_entries(const char *path)
{
	DIR *entries = opendir(path);
	bool has_any = false;

	if (!entries)
		return false;
	for (const struct dirent *entry; !has_any && (entry = readdir(entries));)
		has_any = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
	closedir(entries);
	return has_any;
}

/* Returns a descriptor of the mark, or -1. */
static int make_with_mark(const char *path)
{
	AUTO(pointer) char *mark = formatted("%s/" MARK_NAME, path);

	if (mkdir(path, ACCESSPERMS) && errno != EEXIST)
		return -1;
	return open(mark, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, DEFFILEMODE);
}

int out_directory_claim(const char *path)
{
	AUTO(pointer) char *mark = formatted("%s/" MARK_NAME, path);

	if (access(mark, F_OK) && has_entries(path))
		errx(EXIT_OWN_FAILURE,
		     "%s has other files in it; give --out-dir a new or empty directory", path);

	int fd = make_with_mark(path);

	if (fd < 0)
		errx(EXIT_OWN_FAILURE,
		     "cannot keep the run in %s: %s; choose a directory with --out-dir", path,
		     strerror(errno));
	if (lockf(fd, F_TLOCK, 0) && (errno == EACCES || errno == EAGAIN))
		errx(EXIT_OWN_FAILURE,
		     "another gmon-run is using %s; choose a directory with --out-dir", path);
	return fd;
}

static bool is_file_of_run(const char *name)
{
	static const char *const patterns[] = {
		GMON_USUAL_PROFILE,    GMON_USUAL_PROFILE ".[0-9]*", "gmon-out.rec",
		"gmon-out-[0-9]*.rec", GMON_LIVE_PREFIX "*",	     LOG_NAME,
		GMON_KEPT_BINARIES,
	};

	for (size_t i = 0; i < sizeof(patterns) / sizeof(*patterns); i++)
		if (!fnmatch(patterns[i], name, 0))
			return true;
	return false;
}

/* It follows no link, so that nothing outside the run's directory can be removed. */
static DIR *open_inside(DIR *parent, const char *name)
{
	int fd = openat(dirfd(parent), name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);

	return fd < 0 ? NULL : fdopendir(fd);
}

static bool remove_binaries(DIR *run)
{
	DIR *binaries = open_inside(run, GMON_KEPT_BINARIES);

	if (!binaries)
		return false;
	for (const struct dirent *entry; (entry = readdir(binaries));)
		unlinkat(dirfd(binaries), entry->d_name, 0);
	closedir(binaries);
	return !unlinkat(dirfd(run), GMON_KEPT_BINARIES, AT_REMOVEDIR);
}

static bool remove_run(DIR *run)
{
	bool is_done = true;

	for (const struct dirent *entry; is_done && (entry = readdir(run));)
		if (!strcmp(entry->d_name, GMON_KEPT_BINARIES))
			is_done = remove_binaries(run);
		else if (is_file_of_run(entry->d_name))
			is_done = !unlinkat(dirfd(run), entry->d_name, 0);
	return is_done;
}

/* Returns the directory for the run before, without the run that it had; or NULL. */
static DIR *make_room_for_previous(DIR *run)
{
	mkdirat(dirfd(run), GMON_PREVIOUS_RUN, ACCESSPERMS);

	DIR *previous = open_inside(run, GMON_PREVIOUS_RUN);

	if (previous && !remove_run(previous)) {
		closedir(previous);
		return NULL;
	}
	return previous;
}

bool out_directory_clear(const char *path)
{
	AUTO(pointer) char *mark = formatted("%s/" MARK_NAME, path);

	/* The program may have removed it, as "git clean" does. */
	if (access(mark, F_OK)) {
		int fd = make_with_mark(path);

		if (fd >= 0)
			close(fd);
	}

	DIR *entries = opendir(path), *previous = NULL;
	bool is_clear = entries;

	for (const struct dirent *entry; is_clear && (entry = readdir(entries));) {
		if (!is_file_of_run(entry->d_name))
			continue;
		if (!previous)
			previous = make_room_for_previous(entries);
		is_clear = previous &&
			   !renameat(dirfd(entries), entry->d_name, dirfd(previous), entry->d_name);
	}
	if (!is_clear)
		warn("cannot make room for the run in %s", path);
	if (previous)
		closedir(previous);
	if (entries)
		closedir(entries);
	return is_clear;
}
