/* SPDX-License-Identifier: MIT */
#include "write/output.h"

#include <errno.h>
#include <stdio.h>

#include "base/message.h"
#include "base/settings.h"
#include "os/file.h"
#include "os/process.h"
#include "record/live_file.h"
#include "record/loss_message.h"
#include "record/paths.h"
#include "record/process_record.h"
#include "record/record.h"
#include "write/final_record.h"
#include "write/gmon_writer.h"

struct file {
	int (*write)(const struct file *file, int fd, uint64_t profile_id);
	const struct gmon_block_source *blocks; /* or NULL */
	bool takes_block_file; /* no more blocks will come, so their file can become this one */
	bool replaces_link;
	int error;
	char path[PATH_MAX]; /* where it is, or else where it belongs */
};

static int write_new_file(const struct file *file, const char *path, uint64_t profile_id)
{
	int fd = file->takes_block_file ? file->blocks->link(path) : -1;

	if (fd < 0)
		fd = gmon_file_create(path);
	if (fd < 0)
		return -fd;

	int error = file->write(file, fd, profile_id);
	int late_error = gmon_file_close(fd);

	return error ? error : late_error;
}

static int replace_file(const struct file *file, const char *path, uint64_t profile_id)
{
	static char temporary[PATH_MAX];
	struct gmon_file_status existing;

	if (gmon_path_status(path, false, &existing) && existing.kind != GMON_FILE_REGULAR &&
	    !(file->replaces_link && existing.kind == GMON_FILE_LINK))
		return GMON_NOT_A_REGULAR_FILE;
	if (!gmon_path_of_temporary(temporary, path))
		return ENAMETOOLONG;

	int error = write_new_file(file, temporary, profile_id);

	/* ext4 first writes out a file that replaces another, which takes long for a trace. */
	if (!error && file->takes_block_file)
		gmon_file_remove(path);
	if (!error)
		error = gmon_file_rename(temporary, path);
	if (error && error != EEXIST)
		gmon_file_remove(temporary);
	return error;
}

static void save_file(struct file *file, const char *path, const char *fallback,
		      uint64_t profile_id)
{
	file->error = replace_file(file, path, profile_id);
	if (file->error && !replace_file(file, fallback, profile_id)) {
		file->error = 0;
		path = fallback;
	}
	gmon_path_from_here(file->path, path);
	if (!file->error && gmon_settings()->debug)
		gmon_message("wrote %s", file->path);
}

static void report(const struct file *profile, const struct file *record)
{
	static char consequence[2 * PATH_MAX];
	const char *copy = record->error ? gmon_live_file_path() : record->path;
	const struct file *failed = profile->error ? profile : record;

	if (!failed->error)
		return;
	if (copy)
		snprintf(consequence, sizeof(consequence), "gprof-lite can read %s instead", copy);
	gmon_loss_of_file(failed->path, failed->error,
			  copy		 ? consequence :
			  profile->error ? "the profile is lost" :
					   "libraries, threads and stacks are lost");
}

static int write_record(const struct file *file, int fd, uint64_t profile_id)
{
	return gmon_final_record_write(fd, profile_id, file->blocks);
}

static int write_classic(const struct file *file, int fd, uint64_t profile_id)
{
	(void)file;
	return gmon_write_profile(fd, gmon_classic_gather(), profile_id);
}

void gmon_output_save(const struct gmon_save *save)
{
	static struct file profile = { .write = write_classic };
	static struct file record = { .write = write_record, .replaces_link = true };
	static char here[PATH_MAX], at_start[PATH_MAX], record_here[PATH_MAX],
		record_at_start[PATH_MAX];
	uint64_t profile_id = gmon_profile_id(gmon_unique_number());

	if (gmon_paths_lead_nowhere() || !gmon_record_ensure())
		return;
	gmon_paths_claim(gmon_process_record->run_start_ns);
	if (!gmon_path_of_profile(here) || !gmon_path_from_start(at_start, here) ||
	    !gmon_path_of_record(record_here, here) ||
	    !gmon_path_of_record(record_at_start, at_start)) {
		gmon_loss_of_file(here, ENAMETOOLONG, "the profile is lost");
		return;
	}
	record.blocks = save->blocks;
	record.takes_block_file = save->blocks && save->is_last;
	/* The record first, so that a reader who finds gmon.out finds that too. */
	save_file(&record, record_at_start, record_here, profile_id);
	save_file(&profile, here, at_start, profile_id);
	report(&profile, &record);
	if (!save->is_last || record.error)
		return;
	gmon_live_file_remove();
	if (save->blocks)
		save->blocks->remove();
}
