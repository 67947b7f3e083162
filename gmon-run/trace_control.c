/* SPDX-License-Identifier: MIT */
#include "trace_control.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "common/format/trace.h"
#include "common/linux/reopen.h"

static bool is_live_record(const char *path)
{
	const char *name = strrchr(path, '/'), *suffix = strrchr(name, '.');

	return !strncmp(name, "/" GMON_LIVE_PREFIX, strlen("/" GMON_LIVE_PREFIX)) && suffix &&
	       !strcmp(suffix, GMON_RECORD_SUFFIX);
}

/* The path of the live record that the process has mapped, for the caller to free; or NULL. */
static char *find_live_record(pid_t pid)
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

/* A shell knows only the id of gmon-run, so that id also stands for the program under it. */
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
		AUTO(pointer) char *path = find_live_record((pid_t)strtol(word, NULL, 10));

		found = path ? (pid_t)strtol(word, NULL, 10) : 0;
	}
	if (children)
		fclose(children);
	return found ? found : pid;
}

/* The offset of the content of the record's trace chunk, or 0 if it has none. */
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

/* Returns a descriptor, or a negated error number. */
static int open_to_write(const char *path)
{
	int reading_fd = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
	struct stat status;

	if (reading_fd < 0 || fstat(reading_fd, &status))
		return -errno;

	int fd = gmon_reopen_to_write(reading_fd, status.st_mode, path);

	close(reading_fd);
	return fd;
}

void trace_set_paused(pid_t pid, bool is_paused)
{
	char *path = find_live_record(pid = program_under(pid));

	if (!path)
		errx(EXIT_OWN_FAILURE,
		     "process %d has no live record: build it with gmon-cc --trace or run it with gmon-run --trace, and leave its " GMON_LIVE_PREFIX
		     "* files in place",
		     pid);

	int fd = open_to_write(path);

	if (fd < 0)
		errx(EXIT_OWN_FAILURE, "cannot write the record of process %d: %s: %s", pid, path,
		     strerror(-fd));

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
