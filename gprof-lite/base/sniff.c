/* SPDX-License-Identifier: GPL-3.0-or-later */
#include "base/sniff.h"

#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "common/format/record.h"

#define MAGIC(bytes) bytes, sizeof(bytes) - 1
#define NAME_THE_PROFILE "Name the file that the program wrote, usually gmon.out."

static const struct signature {
	const char *magic;
	size_t size;
	struct file_type type;
} signatures[] = {
	{ MAGIC(GMON_FILE_MAGIC), { FILE_PROFILE, "a profile", NULL } },
	{ MAGIC(GMON_RECORD_MAGIC), { FILE_RECORD, "the record of a profile", NULL } },
	{ MAGIC("\177ELF"), { FILE_EXECUTABLE, "an ELF executable or library", EXECUTABLE_FIRST } },
	{ MAGIC("MZ"), { FILE_EXECUTABLE, "a Windows executable", EXECUTABLE_FIRST } },
	{ MAGIC("#!"), { FILE_SCRIPT, "a script", NAME_THE_PROFILE } },
	{ MAGIC("\x1f\x8b"), { FILE_OTHER, "gzip data", "Unpack it with gunzip first." } },
	{ MAGIC("\xfd"
		"7zXZ"),
	  { FILE_OTHER, "xz data", "Unpack it with unxz first." } },
	{ MAGIC("\x28\xb5\x2f\xfd"), { FILE_OTHER, "zstd data", "Unpack it with unzstd first." } },
	{ MAGIC("BZh"), { FILE_OTHER, "bzip2 data", "Unpack it with bunzip2 first." } },
	{ MAGIC("PK\3\4"), { FILE_OTHER, "a zip archive", "Unpack it with unzip first." } },
	{ MAGIC("PERFILE2"), { FILE_OTHER, "a recording by perf", "Read it with perf report." } },
	{ MAGIC("\xef\xbb\xbf"),
	  { FILE_TEXT, "text with a UTF-8 byte order mark",
	    "An editor ruins a profile; use the file as the program wrote it." } },
	{ MAGIC("\xff\xfe"),
	  { FILE_TEXT, "UTF-16 text",
	    "PowerShell's > ruins a profile; copy the file as the program wrote it." } },
	{ MAGIC("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"),
	  { FILE_OTHER, "a file of zeros",
	    "A crash or a full disk can leave one; run the program again." } },
	{ MAGIC("Flat profile:"), { FILE_TEXT, "the text of a report", NAME_THE_PROFILE } },
};

static bool is_text(const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < size; i++)
		if (bytes[i] < '\t' || (bytes[i] > '\r' && bytes[i] < ' '))
			return false;
	return true;
}

const struct file_type *sniff(const uint8_t *bytes, size_t size)
{
	static const struct file_type
		empty = { FILE_EMPTY, "an empty file",
			  "Was the disk full, or the program killed as it wrote? Run it again." },
		text = { FILE_TEXT, "a text file", NAME_THE_PROFILE },
		unknown = { FILE_UNKNOWN, "data of an unknown kind",
			    NAME_THE_PROFILE "  A System V mon.out needs -O prof." };

	if (!size)
		return &empty;
	for (size_t i = 0; i < ARRAY_SIZE(signatures); i++)
		if (size >= signatures[i].size &&
		    !memcmp(bytes, signatures[i].magic, signatures[i].size))
			return &signatures[i].type;
	return is_text(bytes, size) ? &text : &unknown;
}

const struct file_type *file_type_of(const char *path)
{
	uint8_t bytes[SNIFF_SIZE];
	int fd = open(path, O_RDONLY);
	ssize_t size = fd < 0 ? 0 : read(fd, bytes, sizeof(bytes));

	if (fd >= 0)
		close(fd);
	return sniff(bytes, size < 0 ? 0 : (size_t)size);
}
