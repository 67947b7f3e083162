/* SPDX-License-Identifier: MIT */
#include "record/live_file.h"

#include <errno.h>

#include "os/file.h"
#include "os/kept_file.h"
#include "record/loss_message.h"
#include "record/paths.h"

static struct gmon_kept_file file;

/* A partial file lacks the regions that came after a failure. */
static enum { ABSENT, WHOLE, PARTIAL } state;

struct piece {
	void *pages;
	size_t size;
	uint64_t offset;
};

/* This and the next return 0 or an error number. */

static int map_in_place(int fd, const void *argument)
{
	const struct piece *piece = argument;
	/* Writing reserves the space.  Without that, a full disk would be a fault in the host. */
	int error = gmon_write_at(fd, piece->offset, piece->pages, piece->size);

	return error ? error : gmon_file_map_over(fd, piece->offset, piece->pages, piece->size);
}

/* The file gets its name only once it is filled, so that a reader never finds half a header. */
static int create(void *pages, size_t size)
{
	static char temporary[PATH_MAX];

	if (!gmon_path_of_live_file(file.path) || !gmon_path_of_temporary(temporary, file.path))
		return ENAMETOOLONG;

	/* It is read-only, because whoever writes to it writes to the host's memory. */
	int fd = gmon_kept_file_create(&file, temporary, true);

	if (fd < 0)
		return -fd;

	int error = map_in_place(fd, &(struct piece){ pages, size, 0 });

	gmon_file_close(fd);
	if (!error)
		error = gmon_file_rename(temporary, file.path);
	if (error)
		gmon_file_remove(temporary);
	return error;
}

void gmon_live_file_create(void *pages, size_t size)
{
	state = ABSENT;
	if (gmon_paths_lead_nowhere())
		return;

	int error = create(pages, size);

	if (error)
		gmon_loss_of_live_file(NULL, error);
	else
		state = WHOLE;
}

void gmon_live_file_extend(void *pages, size_t size, uint64_t offset)
{
	struct piece piece = { pages, size, offset };
	int error = state == WHOLE ? gmon_kept_file_use(&file, map_in_place, &piece) : 0;

	if (!error)
		return;
	state = PARTIAL;
	gmon_loss_of_live_file(file.path, error);
}

const char *gmon_live_file_path(void)
{
	return state == WHOLE ? file.path : NULL;
}

void gmon_live_file_remove(void)
{
	if (state != ABSENT)
		gmon_file_remove(file.path);
	state = ABSENT;
}

void gmon_live_file_forget(void)
{
	state = ABSENT;
}
