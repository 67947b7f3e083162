/* SPDX-License-Identifier: MIT */
#include "base/mapped_file.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* The linker's name for this program's own header. */
extern const gmon_elf_header __ehdr_start;

bool mapped_file_open(struct mapped_file *file, const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	void *bytes = fd < 0 || fstat(fd, &status) ?
			      MAP_FAILED :
			      mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);

	if (fd >= 0)
		close(fd);
	if (bytes == MAP_FAILED)
		return false;
	*file = (struct mapped_file){ .content = gmon_buffer(bytes, (size_t)status.st_size) };

	struct gmon_elf elf = gmon_elf_of_file(&file->content.memory, 0);

	if (elf.header && elf.header->e_machine == __ehdr_start.e_machine)
		file->elf = elf;
	return true;
}

void mapped_file_fini(struct mapped_file *file)
{
	if (file->content.bytes)
		munmap((void *)(uintptr_t)file->content.bytes, file->content.size);
}
