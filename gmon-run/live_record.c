/* SPDX-License-Identifier: MIT */
#include "live_record.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/format/trace.h"
#include "support.h"

static bool is_live_record(const char *path)
{
	const char *name = strrchr(path, '/'), *suffix = strrchr(name, '.');

	return !strncmp(name, "/" GMON_LIVE_PREFIX, strlen("/" GMON_LIVE_PREFIX)) && suffix &&
	       !strcmp(suffix, GMON_RECORD_SUFFIX);
}

/* NULL if it has none; for the caller to free. */
static char *find_own_path(pid_t pid)
{
	char name[64], *line = NULL, *found = NULL;
	size_t room = 0;

	snprintf(name, sizeof(name), "/proc/%d/maps", pid);

	FILE *maps = fopen(name, "r");

	if (!maps && errno == ENOENT)
		errx(EXIT_OWN_FAILURE, "there is no process %d; ps lists them", pid);
	if (!maps)
		err(EXIT_OWN_FAILURE, "process %d must be your own: %s", pid, name);
	while (!found && getline(&line, &room, maps) > 0) {
		const char *path = strchr(line, '/');

		line[strcspn(line, "\n")] = '\0';
		if (path && is_live_record(path))
			found = formatted("%s", path);
	}
	free(line);
	fclose(maps);
	return found;
}

/* Its id is what a shell knows, so gmon-run stands for the program that it has started. */
static pid_t program_under(pid_t pid)
{
	AUTO(pointer) char *link = formatted("/proc/%d/exe", pid);
	AUTO(pointer) char *list = formatted("/proc/%d/task/%d/children", pid, pid);
	AUTO(pointer) char *executable = realpath(link, NULL);
	AUTO(pointer) char *word = NULL;
	FILE *children = executable && !strcmp(basename(executable), "gmon-run") ?
				 fopen(list, "r") :
				 NULL;
	pid_t found = 0;
	size_t room = 0;

	while (children && !found && getdelim(&word, &room, ' ', children) > 0) {
		AUTO(pointer) char *path = find_own_path((pid_t)strtol(word, NULL, 10));

		found = path ? (pid_t)strtol(word, NULL, 10) : 0;
	}
	if (children)
		fclose(children);
	return found ? found : pid;
}

/* The offset of its content, or 0. */
static off_t find_trace(int fd)
{
	struct gmon_record_header header;
	struct gmon_chunk chunk;

	if (pread(fd, &header, sizeof(header), 0) != sizeof(header) ||
	    header.check != gmon_header_check(&header) || header.version != GMON_RECORD_VERSION)
		return 0;
	for (off_t at = sizeof(header);
	     pread(fd, &chunk, sizeof(chunk), at) == sizeof(chunk) && chunk.label;) {
		uint64_t size = chunk.label >> GMON_KIND_BITS;

		at += (off_t)sizeof(chunk);
		if (chunk.label == gmon_chunk_label(GMON_CHUNK_TRACE, size))
			return at;
		at += (off_t)size;
	}
	return 0;
}

/* The record is read-only, so that its program cannot overwrite it by mistake. */
static int open_to_write(const char *path)
{
	int reading_fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK), fd = -1;
	struct stat status;

	if (reading_fd < 0)
		return -1;
	if (!fstat(reading_fd, &status) && !fchmod(reading_fd, status.st_mode | S_IWUSR)) {
		fd = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
		fchmod(reading_fd, status.st_mode);
	}
	close(reading_fd);
	return fd;
}

void live_record_pause(pid_t pid, bool is_paused)
{
	char *path = find_own_path(pid = program_under(pid));

	if (!path)
		errx(EXIT_OWN_FAILURE,
		     "process %d has no live record: build it with gmon-cc --trace or run it with gmon-run --trace, and leave its " GMON_LIVE_PREFIX
		     "* files in place",
		     pid);

	int fd = open_to_write(path);

	if (fd < 0)
		err(EXIT_OWN_FAILURE, "cannot write the record of process %d: %s", pid, path);

	off_t offset = find_trace(fd);

	if (!offset)
		errx(EXIT_OWN_FAILURE,
		     "process %d has no trace: build it with gmon-cc --trace, and to start later run it with GMON_TRACE=paused, not off",
		     pid);
	offset += (off_t)offsetof(struct gmon_trace_chunk, pauses) + GMON_PAUSED_BY_REQUEST;
	if (pwrite(fd, &(uint8_t){ is_paused }, 1, offset) != 1 || close(fd))
		err(EXIT_OWN_FAILURE, "cannot write the record of process %d: %s", pid, path);
	free(path);
}
