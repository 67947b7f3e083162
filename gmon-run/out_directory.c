/* SPDX-License-Identifier: MIT */
#include "out_directory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "common/format/record.h"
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
	};

	for (size_t i = 0; i < sizeof(patterns) / sizeof(*patterns); i++)
		if (!fnmatch(patterns[i], name, 0))
			return true;
	return false;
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

	DIR *entries = opendir(path);
	bool is_clear = entries;

	for (const struct dirent *entry; is_clear && (entry = readdir(entries));)
		is_clear = !is_file_of_run(entry->d_name) ||
			   !unlinkat(dirfd(entries), entry->d_name, 0);
	if (!is_clear)
		warn("cannot make room for the run in %s", path);
	if (entries)
		closedir(entries);
	return is_clear;
}
