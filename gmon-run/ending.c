/* SPDX-License-Identifier: MIT */
#include "ending.h"

#include <dirent.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "base/text.h"
#include "common/format/record.h"
#include "common/linux/reopen.h"

/* How every record of this runtime starts. */
struct record_start {
	struct gmon_record_header header;
	struct gmon_chunk chunk;
	struct gmon_process_chunk process;
};

static int open_to_read(const char *path)
{
	return open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
}

static bool read_start(const char *path, struct record_start *start)
{
	int fd = open_to_read(path);
	bool is_read = fd >= 0 && read(fd, start, sizeof(*start)) == sizeof(*start);

	if (fd >= 0)
		close(fd);
	return is_read &&
	       !memcmp(start->header.magic, GMON_RECORD_MAGIC, sizeof(start->header.magic));
}

/* After exec a process has several records.  Returns the path of the last, or NULL. */
static char *find_last_record(const char *directory, pid_t pid, struct record_start *last)
{
	DIR *entries = opendir(directory);
	char *found = NULL;

	for (const struct dirent *entry; entries && (entry = readdir(entries));) {
		AUTO(pointer) char *path = formatted("%s/%s", directory, entry->d_name);
		struct record_start start;

		if (!read_start(path, &start) || start.process.pid != (uint64_t)pid ||
		    (found && start.process.start_ns < last->process.start_ns))
			continue;
		free(found);
		found = formatted("%s", path);
		*last = start;
	}
	if (entries)
		closedir(entries);
	return found;
}

static void set_end(struct gmon_process_chunk *process, uint64_t now_ns, int status)
{
	uint64_t known_ns = process->start_ns + process->elapsed_ns;
	uint64_t rest_ns = now_ns > known_ns ? now_ns - known_ns : 0;

	process->flags |= GMON_PROCESS_END_SEEN;
	/* Without a signal, it has most likely spent the rest as a program that is not profiled. */
	if (!WIFSIGNALED(status))
		return;
	process->end_signal = (uint64_t)WTERMSIG(status);
	process->elapsed_ns += rest_ns;
	if (!(process->flags & GMON_PROCESS_PAUSED))
		process->wall_ns += rest_ns;
}

static bool write_process(const char *path, const struct gmon_process_chunk *process)
{
	struct stat status;
	int reading_fd = open_to_read(path);
	int fd = reading_fd < 0 || fstat(reading_fd, &status) ?
			 -1 :
			 gmon_reopen_to_write(reading_fd, status.st_mode, path);
	bool is_written = fd >= 0 && pwrite(fd, process, sizeof(*process),
					    offsetof(struct record_start, process)) > 0;

	if (reading_fd >= 0)
		close(reading_fd);
	return fd >= 0 && !close(fd) && is_written;
}

void ending_write(const char *directory, pid_t pid, int status)
{
	uint64_t now_ns = nanoseconds_since_1970();
	struct record_start last = { 0 };
	AUTO(pointer) char *path = find_last_record(directory, pid, &last);

	if (!path || last.header.form != GMON_FORM_LIVE ||
	    (last.process.flags & GMON_PROCESS_EXITED))
		return;
	set_end(&last.process, now_ns, status);
	write_process(path, &last.process);
}
