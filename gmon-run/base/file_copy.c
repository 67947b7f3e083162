/* SPDX-License-Identifier: MIT */
#include "base/file_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

static bool copy(int from, const char *path, const struct stat *status)
{
	AUTO(pointer) char *temporary = formatted("%s.XXXXXX", path);
	int to = mkstemp(temporary);
	ssize_t sent = 1;

	if (to < 0)
		return false;
	while (sent > 0)
		sent = sendfile(to, from, NULL, INT_MAX);

	bool is_whole = !sent && !fchmod(to, status->st_mode) &&
			!futimens(to, (struct timespec[]){ status->st_atim, status->st_mtim });

	if (!close(to) && is_whole && !rename(temporary, path))
		return true;

	int error = errno;

	unlink(temporary);
	errno = error;
	return false;
}

bool file_copy(const char *from, const char *to)
{
	struct stat status;
	int fd = open(from, O_RDONLY);
	bool is_copied = fd >= 0 && !fstat(fd, &status) && copy(fd, to, &status);

	if (fd >= 0)
		close(fd);
	return is_copied;
}
