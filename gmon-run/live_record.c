/* SPDX-License-Identifier: MIT */
#include "live_record.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "trace_format.h"

static bool is_live_record(const char *path)
{
	const char *name = strrchr(path, '/'), *suffix = strrchr(name, '.');

	return !strncmp(name, "/" GMON_LIVE_PREFIX, strlen("/" GMON_LIVE_PREFIX)) && suffix &&
	       !strcmp(suffix, GMON_RECORD_SUFFIX);
}

/* For the caller to free. */
static char *find_path(pid_t pid)
{
	char name[64], *line = NULL, *found = NULL;
	size_t room = 0;

	snprintf(name, sizeof(name), "/proc/%d/maps", pid);

	FILE *maps = fopen(name, "r");

	if (!maps && errno == ENOENT)
		errx(EXIT_FAILURE, "there is no process %d; ps lists them", pid);
	if (!maps)
		err(EXIT_FAILURE, "process %d must be your own: %s", pid, name);
	while (!found && getline(&line, &room, maps) > 0) {
		const char *path = strchr(line, '/');

		line[strcspn(line, "\n")] = '\0';
		if (path && is_live_record(path) && !(found = strdup(path)))
			err(EXIT_FAILURE, NULL);
	}
	free(line);
	fclose(maps);
	if (!found)
		errx(EXIT_FAILURE,
		     "process %d has no live record: build it with gmon-cc --trace, and leave its " GMON_LIVE_PREFIX
		     "* files in place",
		     pid);
	return found;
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

void live_record_pause(pid_t pid, bool is_paused)
{
	char *path = find_path(pid);
	int fd = open(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);

	if (fd < 0)
		err(EXIT_FAILURE, "cannot write the record of process %d: %s", pid, path);

	off_t offset = find_trace(fd);

	if (!offset)
		errx(EXIT_FAILURE,
		     "process %d has no trace: build it with gmon-cc --trace, and to start later run it with GMON_TRACE=paused, not off",
		     pid);
	offset += (off_t)offsetof(struct gmon_trace_chunk, pauses) + GMON_PAUSED_BY_REQUEST;
	if (pwrite(fd, &(uint8_t){ is_paused }, 1, offset) != 1 || close(fd))
		err(EXIT_FAILURE, "cannot write the record of process %d: %s", pid, path);
	free(path);
}
