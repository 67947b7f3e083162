/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "output/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

enum { NEW_FILE_MODE = 0666, PERMISSION_BITS = 0777 };

static struct error *unwritable(const struct destination *destination, int error_number)
{
	return error_advise(
		error_new(destination->path, "cannot write: %s", strerror(error_number)),
		error_number == ENOSPC || error_number == EDQUOT || error_number == EFBIG ?
			"Make room, or send the output elsewhere." :
			"Send the output to a place that can be written.");
}

static mode_t usual_mode(void)
{
	mode_t mask = umask(0);

	umask(mask);
	return NEW_FILE_MODE & ~mask;
}

static int open_temporary(struct destination *destination, char *final_path, mode_t mode)
{
	char *path = text_format("%.*s.gprof-lite-XXXXXX",
				 (int)(lbasename(final_path) - final_path), final_path);
	int fd = mkstemp(path);

	destination->final_path = final_path;
	if (fd < 0) {
		free(path);
		return fd;
	}
	destination->temporary_path = path;
	fchmod(fd, mode);
	return fd;
}

static bool is_standard_output(const struct stat *status)
{
	struct stat standard;

	return !fstat(STDOUT_FILENO, &standard) && standard.st_dev == status->st_dev &&
	       standard.st_ino == status->st_ino;
}

/* Renaming would replace a device or a link, and would get around a file's mode. */
static int open_path(struct destination *destination, const char *path)
{
	struct stat status;

	if (lstat(path, &status))
		return open_temporary(destination, xstrdup(path), usual_mode());

	bool exists = !stat(path, &status);

	if (exists && is_standard_output(&status))
		return dup(STDOUT_FILENO);

	char *real_path = exists && S_ISREG(status.st_mode) && !access(path, W_OK) ?
				  realpath(path, NULL) :
				  NULL;

	return real_path ?
		       open_temporary(destination, real_path, status.st_mode & PERMISSION_BITS) :
		       open(path, O_WRONLY | O_CREAT | O_TRUNC, NEW_FILE_MODE);
}

struct error *destination_open(struct destination *destination, const char *path)
{
	bool is_standard = !path || !strcmp(path, "-");
	int fd = is_standard ? dup(STDOUT_FILENO) : open_path(destination, path);

	destination->path = is_standard ? "standard output" : path;
	if (fd < 0)
		return unwritable(destination, errno);
	destination->out = XCNEW(struct printer);
	destination->out->fd = fd;
	return NULL;
}

struct error *destination_commit(struct destination *destination)
{
	struct printer *out = destination->out;

	printer_flush(out);
	if (close(out->fd) && !out->error_number)
		out->error_number = errno;
	out->fd = -1;
	if (out->error_number)
		return unwritable(destination, out->error_number);
	if (destination->temporary_path &&
	    rename(destination->temporary_path, destination->final_path))
		return unwritable(destination, errno);
	free(destination->temporary_path);
	destination->temporary_path = NULL;
	return NULL;
}

void destination_fini(struct destination *destination)
{
	if (destination->out && destination->out->fd >= 0)
		close(destination->out->fd);
	if (destination->temporary_path)
		unlink(destination->temporary_path);
	free(destination->final_path);
	free(destination->temporary_path);
	free(destination->out);
}
