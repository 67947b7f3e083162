/* SPDX-License-Identifier: MIT */
/*
 * A process holds a lock on its live record, which lasts as long as its mapping of the file.  On
 * Linux's overlayfs the mapping is of the file underneath, so the lock ends at once.  There, /proc
 * has the answer.
 */
#include "common/format/liveness.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "common/format/record.h"

#ifdef __linux__
#include <sys/vfs.h>

/* The compilers for musl may lack the kernel's headers. */
enum { OVERLAYFS_TYPE = 0x794c7630 };

/* The text after so many fields that end with spaces. */
static const char *skip_fields(const char *line, int count)
{
	for (; count; count--) {
		line += strcspn(line, " ");
		line += strspn(line, " ");
	}
	return line;
}

static bool lists_mapping(const char *maps_path, ino_t inode)
{
	enum { PERMISSIONS = 1, INODE = 4 };
	FILE *maps = fopen(maps_path, "r");
	char *line = NULL;
	size_t room = 0;
	bool is_listed = false;

	while (maps && !is_listed && getline(&line, &room, maps) > 0)
		is_listed = !strncmp(skip_fields(line, PERMISSIONS), "rw-s", strlen("rw-s")) &&
			    strtoull(skip_fields(line, INODE), NULL, 10) == inode &&
			    strstr(line, "/" GMON_LIVE_PREFIX);
	free(line);
	if (maps)
		fclose(maps);
	return is_listed;
}

/* A process in a container has another id outside it, so all are searched. */
static bool is_mapped(int fd)
{
	struct stat status;
	glob_t found;
	bool is_listed = false;

	if (fstat(fd, &status) || glob("/proc/[0-9]*/maps", GLOB_NOSORT, NULL, &found))
		return false;
	for (size_t i = 0; i < found.gl_pathc && !is_listed; i++)
		is_listed = lists_mapping(found.gl_pathv[i], status.st_ino);
	globfree(&found);
	return is_listed;
}

static double seconds_on(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* A process that began after the moment merely has the same id as the record's. */
static bool has_run_since(uint64_t pid, uint64_t moment_ns)
{
	enum { STATE = 1, START_TICKS = 20 };
	char path[64], line[1024];

	snprintf(path, sizeof(path), "/proc/%" PRIu64 "/stat", pid);

	FILE *file = fopen(path, "r");
	const char *name_end = file && fgets(line, sizeof(line), file) ? strrchr(line, ')') : NULL;

	if (file)
		fclose(file);
	if (!name_end || *skip_fields(name_end, STATE) == 'Z')
		return false;

	double boot = seconds_on(CLOCK_REALTIME) - seconds_on(CLOCK_BOOTTIME);
	double start = strtod(skip_fields(name_end, START_TICKS), NULL);

	return boot + start / (double)sysconf(_SC_CLK_TCK) <= (double)moment_ns / 1e9;
}

/* Even root cannot see the mappings of another user's process, in most containers. */
static bool runs_as_other_user(int fd)
{
	struct gmon_process_chunk process = { 0 };
	struct gmon_chunk chunk;
	const off_t at = sizeof(struct gmon_record_header);
	char path[64], host[sizeof(process.host)];

	if (pread(fd, &chunk, sizeof(chunk), at) != sizeof(chunk) ||
	    chunk.label != gmon_chunk_label(GMON_CHUNK_PROCESS, chunk.label >> GMON_KIND_BITS) ||
	    pread(fd, &process, sizeof(process), at + (off_t)sizeof(chunk)) != sizeof(process) ||
	    gethostname(host, sizeof(host)) || strncmp(host, process.host, sizeof(host)) != 0)
		return false;
	snprintf(path, sizeof(path), "/proc/%" PRIu64 "/maps", process.pid);

	int maps = open(path, O_RDONLY);

	if (maps >= 0)
		close(maps);
	return maps < 0 && errno == EACCES && has_run_since(process.pid, process.start_ns);
}

static bool is_in_use_without_lock(int fd)
{
	struct statfs system;

	return !fstatfs(fd, &system) && system.f_type == OVERLAYFS_TYPE &&
	       (is_mapped(fd) || runs_as_other_user(fd));
}
#endif

bool live_record_is_in_use(int fd)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	bool is_in_use = !fcntl(fd, F_GETLK, &lock) && lock.l_type != F_UNLCK;

#ifdef __linux__
	is_in_use = is_in_use || is_in_use_without_lock(fd);
#endif
	return is_in_use;
}
