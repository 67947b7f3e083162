/* SPDX-License-Identifier: MIT */
#include "record/paths.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/settings.h"
#include "common/format/record.h"
#include "os/file.h"
#include "os/process.h"

#define FORMAT_PATH(path, ...) (snprintf(path, PATH_MAX, __VA_ARGS__) < PATH_MAX)

static char start_directory[PATH_MAX];
static bool in_child, claimed;
static unsigned namesakes; /* earlier children of the run that had this process id */

void gmon_paths_init(void)
{
	static bool done;

	if (!done)
		gmon_current_directory(start_directory);
	done = true;
}

void gmon_paths_enter_child(void)
{
	in_child = true;
	claimed = false;
	namesakes = 0;
}

/* This asks about the setting as written, or a child would make a file named /dev/null.PID. */
bool gmon_paths_lead_nowhere(void)
{
	return gmon_path_is_null_device(gmon_settings()->out.text);
}

bool gmon_path_of_profile(char path[PATH_MAX])
{
	if (!gmon_pattern_expand(&gmon_settings()->out, gmon_process_id(), in_child, path))
		return false;

	size_t room = PATH_MAX - strlen(path);

	return !namesakes ||
	       (size_t)snprintf(path + PATH_MAX - room, room, ".%u", namesakes + 1) < room;
}

static bool was_written_since(uint64_t time_ns)
{
	static char profile[PATH_MAX], absolute[PATH_MAX], record[PATH_MAX];
	struct gmon_file_status file;

	return gmon_path_of_profile(profile) && gmon_path_from_start(absolute, profile) &&
	       gmon_path_of_record(record, absolute) && gmon_path_status(record, true, &file) &&
	       file.modified_ns >= time_ns;
}

void gmon_paths_claim(uint64_t run_start_ns)
{
	/* Files get their times from a clock that is up to a tick behind. */
	enum { LONGEST_TICK_NS = 10 * 1000 * 1000 };

	while (in_child && !claimed && was_written_since(run_start_ns - LONGEST_TICK_NS))
		namesakes++;
	claimed = true;
}

static bool join(char absolute[PATH_MAX], const char *directory, const char *path)
{
	if (*path == '/' || !*directory)
		return FORMAT_PATH(absolute, "%s", path);
	while (path[0] == '.' && path[1] == '/')
		path += 2;
	return FORMAT_PATH(absolute, "%s/%s", directory[1] ? directory : "", path);
}

bool gmon_path_from_start(char absolute[PATH_MAX], const char *path)
{
	return join(absolute, start_directory, path);
}

bool gmon_path_from_here(char absolute[PATH_MAX], const char *path)
{
	static char directory[PATH_MAX];

	gmon_current_directory(directory);
	return join(absolute, directory, path);
}

size_t gmon_path_start_length(const char *path)
{
	size_t length = strlen(start_directory);

	return length > 1 && !strncmp(path, start_directory, length) && path[length] == '/' ?
		       length + 1 :
		       0;
}

bool gmon_path_of_record(char path[PATH_MAX], const char *profile)
{
	size_t size = strlen(profile) + 1;

	if (size + strlen(GMON_RECORD_SUFFIX) > PATH_MAX)
		return false;
	memcpy(path, profile, size);
	gmon_name_record(path);
	return true;
}

static int directory_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash ? (int)(slash + 1 - path) : 0;
}

bool gmon_path_of_live_file(char path[PATH_MAX])
{
	static char sibling[PATH_MAX], absolute[PATH_MAX];
	const char *directory = gmon_settings()->live_directory;

	return (*directory ? FORMAT_PATH(sibling, "%s/", directory) :
			     gmon_path_of_profile(sibling)) &&
	       gmon_path_from_start(absolute, sibling) &&
	       FORMAT_PATH(path, "%.*s" GMON_LIVE_PREFIX "%016" PRIx64 GMON_RECORD_SUFFIX,
			   directory_length(absolute), absolute, gmon_unique_number());
}

bool gmon_path_of_temporary(char path[PATH_MAX], const char *final)
{
	return FORMAT_PATH(path, "%.*s" GMON_TEMPORARY_PREFIX "%016" PRIx64,
			   directory_length(final), final, gmon_unique_number());
}
