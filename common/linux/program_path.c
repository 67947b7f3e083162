/* SPDX-License-Identifier: MIT */
#include "common/linux/program_path.h"

#include <fcntl.h>
#include <sys/auxv.h>

#include "common/linux/syscall.h"

enum { END = -1 };

/* It reads a little at a time, as the stack may be small. */
struct reader {
	long fd, at, length;
	char bytes[256];
};

static int next_byte(struct reader *reader)
{
	if (reader->at >= reader->length) {
		reader->at = 0;
		reader->length = GMON_SYSCALL(read, reader->fd, reader->bytes,
					      sizeof(reader->bytes), 0);
	}
	return reader->length > 0 ? (unsigned char)reader->bytes[reader->at++] : END;
}

/* It also takes the byte after the hexadecimal digits. */
static uintptr_t next_number(struct reader *reader)
{
	uintptr_t number = 0;

	for (int byte; (byte = next_byte(reader)) >= '0';)
		number = 16 * number + (uintptr_t)(byte >= 'a' ? byte - 'a' + 10 : byte - '0');
	return number;
}

/* The rest of the line, from its first slash on.  Returns its length, or PATH_MAX. */
static size_t next_path(struct reader *reader, char path[PATH_MAX])
{
	size_t length = 0;

	for (int byte; (byte = next_byte(reader)) != END && byte != '\n';)
		if ((length || byte == '/') && length < PATH_MAX)
			path[length++] = (char)byte;
	return length;
}

/* A line of the list starts with "low-high ", and ends with the path. */
bool gmon_mapped_file_path(char path[PATH_MAX], uintptr_t address)
{
	struct reader reader = { .fd = GMON_SYSCALL(openat, AT_FDCWD, "/proc/self/maps",
						    O_RDONLY | O_CLOEXEC, 0) };
	bool is_found = false;
	size_t length = 0;

	if (reader.fd < 0)
		return false;
	do {
		uintptr_t low = next_number(&reader), high = next_number(&reader);

		length = next_path(&reader, path);
		is_found = address >= low && address < high;
	} while (!is_found && reader.length > 0);
	GMON_SYSCALL(close, reader.fd, 0, 0, 0);
	if (!is_found || !length || length == PATH_MAX)
		return false;
	path[length] = '\0';
	return true;
}

bool gmon_program_lacks_interpreter(void)
{
	return !getauxval(AT_BASE);
}

bool gmon_program_path(char path[PATH_MAX], uintptr_t address)
{
	/* Then /proc/self/exe may be the loader. */
	if (gmon_program_lacks_interpreter() && gmon_mapped_file_path(path, address))
		return true;

	long length = GMON_SYSCALL(readlinkat, AT_FDCWD, "/proc/self/exe", path, PATH_MAX - 1);

	if (length > 0)
		path[length] = '\0';
	return length > 0;
}
