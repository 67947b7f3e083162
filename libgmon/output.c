/* SPDX-License-Identifier: MIT */
#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "gmon_writer.h"
#include "kernel.h"
#include "message.h"
#include "settings.h"

/* Beside error numbers: the name is taken by something we must not replace. */
enum { NOT_A_REGULAR_FILE = -1 };

static char start_directory[PATH_MAX];
static uint64_t run_id;
static bool in_child;

/* Differs between processes, also between those of two hosts or containers. */
static uint64_t unique_number(void)
{
	struct timespec now = { 0 };

	clock_gettime(CLOCK_REALTIME, &now);
	return gmon_mix(gmon_mix((uint64_t)now.tv_sec << 32 ^ (uint64_t)now.tv_nsec) +
			(uint64_t)gmon_process_id() + (uintptr_t)&now);
}

void gmon_output_init(void)
{
	if (!getcwd(start_directory, sizeof(start_directory)))
		start_directory[0] = '\0';
	run_id = unique_number();
}

void gmon_output_enter_child(void)
{
	in_child = true;
}

static bool is_null_device(const char *path)
{
	struct stat file, null;

	return !stat(path, &file) && !stat("/dev/null", &null) && S_ISCHR(file.st_mode) &&
	       file.st_rdev == null.st_rdev;
}

static int write_new_file(const char *path, const struct gmon_profile *profile)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

	if (fd < 0)
		return errno;

	int error = gmon_write_profile(fd, profile, run_id);

	if (close(fd) && !error)
		error = errno;
	if (error)
		unlink(path);
	return error;
}

static int replace_file(const char *path, const struct gmon_profile *profile)
{
	static char temporary[PATH_MAX];
	const char *slash = strrchr(path, '/');
	struct stat existing;

	if (!lstat(path, &existing) && !S_ISREG(existing.st_mode))
		return NOT_A_REGULAR_FILE;
	if (snprintf(temporary, sizeof(temporary), "%.*s.gmon-%016" PRIx64,
		     slash ? (int)(slash + 1 - path) : 0, path,
		     unique_number()) >= (int)sizeof(temporary))
		return ENAMETOOLONG;

	int error = write_new_file(temporary, profile);

	if (!error && rename(temporary, path)) {
		error = errno;
		unlink(temporary);
	}
	return error;
}

static bool join(char path[PATH_MAX], const char *directory, const char *name)
{
	return snprintf(path, PATH_MAX, "%s/%s", strcmp(directory, "/") ? directory : "", name) <
	       PATH_MAX;
}

static void report(const char *path, int error)
{
	static char directory[PATH_MAX], absolute[PATH_MAX];

	if (*path != '/' && getcwd(directory, sizeof(directory)) && join(absolute, directory, path))
		path = absolute;
	if (error)
		gmon_message("cannot write %s: %s; set GMON_OUT to another path", path,
			     error == NOT_A_REGULAR_FILE ? "Not a regular file" :
							   strerrordesc_np(error));
	else if (gmon_settings()->debug)
		gmon_message("wrote %s", path);
}

void gmon_output_save(const struct gmon_profile *profile)
{
	static char path[PATH_MAX], fallback[PATH_MAX];
	const struct gmon_pattern *pattern = &gmon_settings()->out;

	/* A child must not turn /dev/null into a file named /dev/null.PID. */
	if (is_null_device(pattern->text))
		return;

	int error = gmon_pattern_expand(pattern, gmon_process_id(), in_child, path) ?
			    replace_file(path, profile) :
			    ENAMETOOLONG;

	if (error && *path != '/' && *start_directory && join(fallback, start_directory, path) &&
	    !replace_file(fallback, profile))
		report(fallback, 0);
	else
		report(path, error);
}
