/* SPDX-License-Identifier: MIT */
#include "live_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "kernel.h"
#include "loss.h"
#include "paths.h"
#include "sink.h"

/* Whoever can write to the file can write to the host's memory. */
enum { MODE = 0644 };

static char path[PATH_MAX];
static struct stat identity;
static enum { ABSENT, WHOLE, PARTIAL } state;

/* These return 0 or an error number. */

static int map_in_place(int fd, void *pages, size_t size, uint64_t offset)
{
	/* It lasts as long as the mapping, and tells readers that the process runs. */
	struct flock lock = { .l_type = F_RDLCK, .l_whence = SEEK_SET };
	long result = GMON_SYSCALL(lseek, fd, offset, SEEK_SET, 0);
	/* Writing reserves the space, without which a full disk would be a SIGBUS. */
	int error = result < 0 ? (int)-result : gmon_write_all(fd, pages, size);

	if (error)
		return error;
	GMON_SYSCALL(fcntl, fd, F_OFD_SETLK, &lock, 0);
	/* Not MAP_FIXED, which leaves a hole if the file system cannot map files. */
	long mapping = gmon_syscall6(SYS_mmap, 0, (long)size, PROT_READ | PROT_WRITE, MAP_SHARED,
				     fd, (long)offset);

	if (gmon_syscall_failed(mapping))
		return (int)-mapping;
	result = gmon_syscall6(SYS_mremap, mapping, (long)size, (long)size,
			       MREMAP_MAYMOVE | MREMAP_FIXED, (long)pages, 0);
	if (!gmon_syscall_failed(result))
		return 0;
	gmon_pages_unmap((void *)mapping, size);
	return (int)-result;
}

/* It gets its name once it is filled, so that every record opens. */
static int create(void *pages, size_t size)
{
	static char temporary[PATH_MAX];

	if (!gmon_path_of_live_file(path) || !gmon_path_of_temporary(temporary, path))
		return ENAMETOOLONG;

	int fd = (int)GMON_SYSCALL(openat, AT_FDCWD, temporary,
				   O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, MODE);

	if (fd < 0)
		return -fd;

	int error = (int)-GMON_SYSCALL(fstat, fd, &identity, 0, 0);

	if (!error)
		error = map_in_place(fd, pages, size, 0);
	GMON_SYSCALL(close, fd, 0, 0, 0);
	if (!error)
		error = (int)-GMON_SYSCALL(renameat, AT_FDCWD, temporary, AT_FDCWD, path);
	if (error)
		GMON_SYSCALL(unlinkat, AT_FDCWD, temporary, 0, 0);
	return error;
}

static int extend(void *pages, size_t size, uint64_t offset)
{
	struct stat now = { 0 };
	int fd = (int)GMON_SYSCALL(openat, AT_FDCWD, path,
				   O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC, 0);

	if (fd < 0)
		return -fd;
	GMON_SYSCALL(fstat, fd, &now, 0, 0);

	int error = now.st_dev == identity.st_dev && now.st_ino == identity.st_ino ?
			    map_in_place(fd, pages, size, offset) :
			    ESTALE;

	GMON_SYSCALL(close, fd, 0, 0, 0);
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
	enum { MOST_TRIES = 16 };
	int error = state == WHOLE ? EBADF : 0;

	/* Another thread may be closing all descriptors. */
	for (int tries = 0; tries < MOST_TRIES && (error == EBADF || error == ESTALE); tries++)
		error = extend(pages, size, offset);
	if (!error)
		return;
	state = PARTIAL;
	gmon_loss_of_live_file(path, error);
}

const char *gmon_live_file_path(void)
{
	return state == WHOLE ? path : NULL;
}

void gmon_live_file_remove(void)
{
	if (state != ABSENT)
		GMON_SYSCALL(unlinkat, AT_FDCWD, path, 0, 0);
	state = ABSENT;
}

void gmon_live_file_forget(void)
{
	state = ABSENT;
}
