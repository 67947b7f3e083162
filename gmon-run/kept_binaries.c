/* SPDX-License-Identifier: MIT */
#include "kept_binaries.h"

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file_copy.h"
#include "base/memory.h"
#include "common/format/record.h"
#include "common/run_files.h"

/* Copying so much takes about a second.  A program comes before its libraries. */
enum { MOST_BYTES = 512 << 20 };

/* The reader looks for a file by its name, and checks that it is the build that ran. */
static void keep(const char *directory, const char *path, off_t *room)
{
	AUTO(pointer) char *copy = formatted("%s/%s", directory, basename(path));
	struct stat status;

	if (gmon_path_is_of_system(path) || stat(path, &status) || !S_ISREG(status.st_mode) ||
	    status.st_size > *room || !access(copy, F_OK))
		return;
	mkdir(directory, ACCESSPERMS);
	if (file_copy(path, copy))
		*room -= status.st_size;
}

static void keep_modules_of(const char *record, const char *directory, off_t *room)
{
	int fd = open(record, O_RDONLY);
	struct gmon_chunk chunk;

	if (fd < 0)
		return;
	for (uint64_t at = sizeof(struct gmon_record_header);
	     at < INT64_MAX && pread(fd, &chunk, sizeof(chunk), (off_t)at) == sizeof(chunk) &&
	     chunk.label;
	     at += sizeof(chunk) + (chunk.label >> GMON_KIND_BITS)) {
		struct {
			struct gmon_module_chunk chunk;
			char path[PATH_MAX + 1];
		} module = { 0 };

		if ((uint16_t)chunk.label == GMON_CHUNK_MODULE &&
		    pread(fd, &module, sizeof(module.chunk) + PATH_MAX,
			  (off_t)(at + sizeof(chunk))) > 0 &&
		    module.chunk.role <= GMON_ROLE_EXECUTABLE)
			keep(directory, module.path, room);
	}
	close(fd);
}

void binaries_keep(const char *directory, const struct texts *records)
{
	AUTO(pointer) char *copies = formatted("%s/" GMON_KEPT_BINARIES, directory);
	off_t room = MOST_BYTES;

	FOR_EACH (record, *records)
		keep_modules_of(*record, copies, &room);
}
