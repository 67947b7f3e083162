/* SPDX-License-Identifier: MIT */
#include "record/loss_message.h"

#include <errno.h>
#include <string.h>

#include "base/message.h"
#include "base/settings.h"
#include "os/process.h"
#include "record/paths.h"

static int told_error;

static bool is_news(int error)
{
	bool differs = error != told_error;

	told_error = error;
	return differs;
}

static const char *describe(int error)
{
	return error == GMON_NOT_A_REGULAR_FILE ? "Not a regular file" : gmon_error_text(error);
}

void gmon_loss_of_memory(bool has_record)
{
	if (is_news(ENOMEM))
		gmon_message("out of memory: %s",
			     has_record ?
				     "new calls and stacks are lost; the report says how many" :
				     "this process has no profile until some is free");
}

void gmon_loss_of_live_file(const char *path, int error)
{
	static char profile[PATH_MAX], absolute[PATH_MAX];
	const char *directory = gmon_settings()->live_directory;

	if (error == ENOMEM && path)
		gmon_loss_of_memory(true);
	else if (path)
		gmon_loss_of_file(path, error,
				  "later data is lost unless it can be written at a normal exit");
	else if (*directory)
		gmon_message("cannot write in GMON_LIVE_DIR=%s: %s; a crash will lose the profile",
			     directory, describe(error));
	else
		gmon_loss_of_file(
			gmon_path_of_profile(profile) && gmon_path_from_start(absolute, profile) ?
				absolute :
				profile,
			error, "the profile is lost unless it can be written at a normal exit");
}

void gmon_loss_of_file(const char *path, int error, const char *consequence)
{
	if (is_news(error))
		gmon_message("cannot write %s: %s; %s; set GMON_OUT to another path", path,
			     describe(error), consequence);
}
