/* SPDX-License-Identifier: MIT */
#include "os/file.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/linux/raw_file.h"
#include "os/memory.h"

/* What standard error was when the runtime started. */
static gmon_kernel_stat error_output;
static bool error_output_is_noted;

static bool convert(const gmon_kernel_stat *raw, struct gmon_file_status *status)
{
	status->kind = GMON_FILE_OTHER;
	if (S_ISREG(raw->st_mode))
		status->kind = GMON_FILE_REGULAR;
	if (S_ISLNK(raw->st_mode))
		status->kind = GMON_FILE_LINK;
	status->size = (uint64_t)raw->st_size;
	status->modified_ns = gmon_nanoseconds(raw->st_mtim);
	return true;
}

bool gmon_file_status(int fd, struct gmon_file_status *status)
{
	gmon_kernel_stat raw;

	return gmon_fstat(fd, &raw) && convert(&raw, status);
}

bool gmon_path_status(const char *path, bool follows_link, struct gmon_file_status *status)
{
	gmon_kernel_stat raw;

	return gmon_stat(path, follows_link ? 0 : AT_SYMLINK_NOFOLLOW, &raw) &&
	       convert(&raw, status);
}

bool gmon_path_is_null_device(const char *path)
{
	gmon_kernel_stat file, null;

	return gmon_stat(path, 0, &file) && S_ISCHR(file.st_mode) &&
	       gmon_stat("/dev/null", 0, &null) && file.st_rdev == null.st_rdev;
}

void gmon_current_directory(char directory[PATH_MAX])
{
	if (GMON_SYSCALL(getcwd, directory, PATH_MAX, 0, 0) < 0 || *directory != '/')
		*directory = '\0';
}

/* The tracer asks this on the host's stack, which may be too small for snprintf. */
void gmon_file_path(int fd, char *path, size_t size)
{
	static const char directory[] = "/proc/thread-self/fd/";
	char link[sizeof(directory) + 3 * sizeof(fd)], *start = link + sizeof(link) - 1;

	*start = '\0';
	do
		*--start = (char)('0' + fd % 10);
	while (fd /= 10);
	start -= sizeof(directory) - 1;
	memcpy(start, directory, sizeof(directory) - 1);
	GMON_SYSCALL(readlinkat, AT_FDCWD, start, path, size - 1);
}

int gmon_file_open_to_read(const char *path)
{
	return gmon_file_open(path, O_RDONLY | O_NONBLOCK, 0);
}

int gmon_file_create(const char *path)
{
	return gmon_file_open(path, O_WRONLY | O_CREAT | O_EXCL, 0666);
}

int gmon_file_close(int fd)
{
	return (int)-GMON_SYSCALL(close, fd, 0, 0, 0);
}

int gmon_file_rename(const char *from, const char *to)
{
	return (int)-GMON_SYSCALL(renameat, AT_FDCWD, from, AT_FDCWD, to);
}

int gmon_file_link(const char *from, const char *to)
{
	return (int)-GMON_SYSCALL(linkat, AT_FDCWD, from, AT_FDCWD, to);
}

void gmon_file_remove(const char *path)
{
	GMON_SYSCALL(unlinkat, AT_FDCWD, path, 0, 0);
}

bool gmon_file_read_at(int fd, uint64_t offset, void *bytes, size_t size)
{
	return gmon_sys_seek(fd, offset, SEEK_SET) >= 0 &&
	       GMON_SYSCALL(read, fd, bytes, size, 0) == (long)size;
}

int gmon_file_truncate(int fd, uint64_t size)
{
	return (int)-gmon_sys_truncate(fd, size);
}

/* Takes back a signal that our write raised, but never one of the host's. */
static void discard_signal(int signal, gmon_sigset pending_before)
{
	gmon_sigset set = GMON_SIGNAL_BIT(signal);
	gmon_timespec no_wait = { 0 };

	if (!(pending_before & set))
		GMON_SYSCALL(rt_sigtimedwait, &set, 0, &no_wait, sizeof(set));
}

static int write_all(int fd, const void *bytes, size_t size)
{
	gmon_sigset pending = 0;

	GMON_SYSCALL(rt_sigpending, &pending, sizeof(pending), 0, 0);
	for (size_t done = 0; done < size;) {
		long result = GMON_SYSCALL(write, fd, (const char *)bytes + done, size - done, 0);

		if (result == -EPIPE)
			discard_signal(SIGPIPE, pending);
		if (result == -EFBIG)
			discard_signal(SIGXFSZ, pending);
		if (result <= 0)
			return result ? (int)-result : EIO;
		done += (size_t)result;
	}
	return 0;
}

int gmon_write_at(int fd, uint64_t offset, const void *bytes, size_t size)
{
	long result = gmon_sys_seek(fd, offset, SEEK_SET);

	return result < 0 ? (int)-result : write_all(fd, bytes, size);
}

int gmon_file_map_over(int fd, uint64_t offset, void *pages, size_t size)
{
	/* The lock lasts as long as the mapping, and tells readers that the process runs. */
	struct flock lock = { .l_type = F_RDLCK, .l_whence = SEEK_SET };

	gmon_file_control(fd, F_OFD_SETLK, (long)&lock);

	/* Not MAP_FIXED, which leaves a hole if the file system cannot map files. */
	long mapping = gmon_map(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, offset);

	if (gmon_syscall_failed(mapping))
		return (int)-mapping;

	long result = gmon_syscall6(SYS_mremap, mapping, (long)size, (long)size,
				    MREMAP_MAYMOVE | MREMAP_FIXED, (long)pages, 0);

	if (!gmon_syscall_failed(result))
		return 0;
	gmon_pages_unmap((void *)mapping, size);
	return (int)-result;
}

void gmon_error_output_note(void)
{
	if (!error_output_is_noted)
		gmon_fstat(STDERR_FILENO, &error_output);
	error_output_is_noted = true;
}

bool gmon_error_output_write(const char *text, size_t size)
{
	gmon_kernel_stat now = { 0 };

	gmon_error_output_note();
	if (!gmon_fstat(STDERR_FILENO, &now))
		return false;
	/* A terminal holds none of the host's data, whenever it was opened. */
	if (!S_ISCHR(now.st_mode) &&
	    (now.st_dev != error_output.st_dev || now.st_ino != error_output.st_ino))
		return false;
	write_all(STDERR_FILENO, text, size);
	return true;
}
